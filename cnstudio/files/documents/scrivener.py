"""The marks that Scrivener leaves among the words of the .rtf files in a project."""

import re
from collections import Counter

from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.styled import Styled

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


def without_scrivener_marks(text: Styled, left_out: Counter[LeftOut]) -> Styled:
    def remove(mark: re.Match[str]) -> str:
        if mark[1]:
            left_out[LeftOut.NOTE if mark[1] == "fn" else LeftOut.COMMENT] += 1
        return ""

    return text.sub(_HEADING, lambda heading: f"{'#' * int(heading[1])} ").sub(_MARK, remove)
