"""What a file holds besides its words, headings, italics and bold."""

from collections import Counter
from enum import Enum
from typing import NamedTuple

from cnstudio.files.documents.styled import Styled


class LeftOut(Enum):
    """Each with its name for one, and for several unless it is not counted."""

    NOTE = "footnote or endnote", "footnotes or endnotes"
    COMMENT = "comment", "comments"
    PICTURE = "picture or text box", "pictures or text boxes"
    ADDRESS = "link’s address", "links’ addresses"
    TABLE = "the layout of tables", ""
    HIDDEN = "hidden text", ""
    CONTENTS = "the table of contents", ""
    HEADER = "headers and footers", ""
    METADATA = "front matter", ""
    TRACKED = "the marks of tracked changes, which are shown as accepted", ""
    FORMATTING = "fonts, page layout and other formatting", ""
    OTHER_FILE = "file that is no document", "files that are no documents"


class Document(NamedTuple):
    text: Styled
    left_out: Counter[LeftOut]


def list_left_out(left_out: Counter[LeftOut]) -> str:
    """Empty if nothing was."""
    names = []
    for kind in LeftOut:
        if count := left_out[kind]:
            one, several = kind.value
            names.append(f"{count:,} {one if count == 1 else several}" if several else one)
    return "; ".join(names)
