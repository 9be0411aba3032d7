"""The marks that Scrivener leaves among the words of the .rtf files in a project."""

import re

_HEADING = re.compile(r"(?<![^\u2029])(?:<\$\w+(?:::\d+)?>){0,3}<\$Scr_H::([1-6])>")
_MARK = re.compile(
    r"""
      <!?\$[A-Za-z][^<>\u2029]{0,80}>                                # styles and placeholders
    | \{\\Scrv_(annot|fn) (?:(?!\{\\Scrv_\1).)*? \\end_Scrv_\1\}     # notes
    | \{\\Scrv_ps= | \\end_Scrv_ps\}                                 # around preserved formatting
    | \{\$SCRImageLink [^{}]* \}
    """,
    re.DOTALL | re.VERBOSE,
)


def without_scrivener_marks(text: str) -> str:
    return _MARK.sub("", _HEADING.sub(lambda heading: f"{'#' * int(heading[1])} ", text))
