"""Plain text."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from textwrap import TextWrapper

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.styled import Styled

LIMIT_MEGABYTES = 10
LINE_END = re.compile(r"\r\n|[\r\n]")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+|\u2029")
_WIDEST_WRAP = 150
_LONG_LINE_AND_ANOTHER = re.compile(rf"(?m)^.{{{_WIDEST_WRAP + 1},}}\n[^\S\n]*\S")


def read(path: Path, left_out: Counter[LeftOut]) -> list[Styled]:
    return [*map(Styled, split_paragraphs(read_typed(path)))]


def read_typed(path: Path) -> str:
    text = read_text_file(path, LIMIT_MEGABYTES)
    if text.startswith("{\\rtf"):  # as TextEdit saves, whatever the name
        raise UserError(f"{path} is rich text under another name. End its name in .rtf.")
    return text


def split_paragraphs(text: str) -> list[str]:
    """A blank line ends a paragraph. So does every line, in text as a word processor gives it.

    There a paragraph is one long line, with the next straight below it.
    """
    lines = LINE_END.sub("\n", text)
    if _LONG_LINE_AND_ANOTHER.search(lines):
        lines = lines.replace("\n", "\n\n")
    return [part.strip("\n").replace("\n", "\u2028") for part in _BLANK_LINES.split(lines)]


def encode(paragraphs: Sequence[Styled]) -> bytes:
    return ("\n\n".join(_as_lines(each.text) for each in paragraphs) + "\n").encode()


def _as_lines(paragraph: str) -> str:
    """A long line before a line break is wrapped, or it would read back as a paragraph."""
    *lines, last = paragraph.split("\u2028")
    wrapper = TextWrapper(_WIDEST_WRAP, break_long_words=False, break_on_hyphens=False)
    wrapped = (wrapper.fill(line) if len(line) > _WIDEST_WRAP else line for line in lines)
    return "\n".join([*wrapped, last])
