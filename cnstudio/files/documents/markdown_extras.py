"""What writing apps put in a Markdown file beside the text, and Markdown itself does not know."""

import re
from collections import Counter

from cnstudio.files.documents.left_out import LeftOut

_KEY = r"""["']?\w[\w .-]{0,40}["']?[ \t]*:"""
_USUAL_KEY = r"(?i:title|authors?|id|compile|tags|keywords|copyright|base header level)[ \t]*:"
METADATA = re.compile(
    rf"""\s*+(?:
        ---[ \t]*\n (?: (?:\#.*|[ \t]*)\n )*+ {_KEY}.*\n (?s:.*?) ^(?:---|\.\.\.)[ \t]*$   # YAML
      | \+\+\+[ \t]*\n (?=.*[=\#\[]) (?s:.*?) ^\+\+\+[ \t]*$                                # TOML
      | (?: %[ ].*\n ){{1,3}} $                                                           # Pandoc
      # MultiMarkdown's has no fence, and only its keys tell it from the lines of a play.
      | (?= (?:.+\n)*? {_USUAL_KEY} ) {_KEY}.*\n (?: (?:{_KEY}|\t|[ ]{{4}}).*\n )*+ [ \t]*$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_HIDDEN_HTML = r"<(?:span|div|p)(?= )[^<>]{0,200}?(?: hidden\b|display: ?none)[^<>]{0,200}>"


def _between(opening: str, closing: str) -> str:
    """It gives up at the next opening, or many that are never closed would take quadratic time."""
    return rf"{opening}(?s:(?!{opening}|{closing}).)*+{closing}"


_UNPRINTED = "|".join(
    [
        _between("<!--", "-->"),
        _between("<style[ >]", "</style>"),
        _between("<script[ >]", "</script>"),
        _between(_HIDDEN_HTML, "</(?:span|div|p)>"),
        _between(r"(?<![\d%])%%", "%%"),  # Obsidian's comments
        _between(r"\{>>", r"<<\}"),  # CriticMarkup's comments and deletions
        _between(r"\{--", r"--\}"),
        _between(r"\{~~", "~>"),
        r"\{(?:\+\+|==)|(?:\+\+|==|~~)\}",
        r"!\[\[[^\[\]\n]*\]\]",  # an embedded file
        r"\{[#.][a-zA-Z][^{}\n]*\}[ \t]*$",  # a heading's own address or style
        r"(?<=\))\{(?:[#.]|[\w-]+=)[^{}\n]*\}",  # a picture's size, from Pandoc
        r"^(?::{3,}[^\n]*|\\(?:newpage|pagebreak|clearpage))[ \t]*$",  # Pandoc's layout
        r"<!?\$Scr\w*(?:::\d+)?>",  # Scrivener's styles
        r"(?<=^> )\[!\w+\][-+]?",  # the kind of a call-out
        r"^(?:\[TOC\]|\[\[_TOC_\]\]|\{\{TOC\}\})[ \t]*$",
        r"^[ \t]*+(?:[-*+] |[\d.]+ )?[*_]*\[[^\[\]\n]+\]\(#\S*\)[*_ \t]*$\n?",  # a line of contents
    ]
)
_KINDS = {
    ("<!--", "%%", "{>>"): LeftOut.COMMENT,
    ("{--", "{~~", "{++"): LeftOut.TRACKED,
    ("![[",): LeftOut.PICTURE,
    ("<span", "<div", "<p "): LeftOut.HIDDEN,
}
_PAGE_LINK = r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]+)\]\](?![(\[])"
_STYLED_SPAN = r"\[([^\[\]\n]+)\]\{[#.][^{}\n]*\}"
# An escaped character is matched only so that it opens nothing.
_EXTRA = re.compile(rf"{_UNPRINTED}|(\\.)|{_PAGE_LINK}|{_STYLED_SPAN}", re.MULTILINE)


def without_extras(source: str, left_out: Counter[LeftOut]) -> str:
    """Without metadata, comments and contents, and with a [[page|link]] as its words."""
    metadata = METADATA.match(f"{source}\n")
    left_out[LeftOut.METADATA] += bool(metadata)

    def kept(extra: re.Match[str]) -> str:
        left_out.update(kind for opening, kind in _KINDS.items() if extra[0].startswith(opening))
        return extra[1] or extra[2] or extra[3] or ""

    return _EXTRA.sub(kept, source[metadata.end() :] if metadata else source)
