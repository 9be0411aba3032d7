"""Rich Text Format: the body as it prints with every tracked change accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.marks import marked
from cnstudio.files.documents.plain import LIMIT_MEGABYTES
from cnstudio.files.documents.scrivener import without_scrivener_marks
from cnstudio.files.documents.styled import Styled, emphasis_of
from cnstudio.files.documents.word_names import (
    heading_level,
    is_contents_style,
    is_generated_field,
    level_of_outline,
)

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)
_BODY, _NOWHERE = "", "*"
# Groups whose text is about the body. Any other that opens with \* is left out too.
_READ_ASIDE = {"fonttbl", "stylesheet", "fldinst"}
_LEFT_OUT = re.compile(
    r"colortbl|info|pict|object|shp|shpgrp|do|NeXTGraphic|(?:header|footer)[lrf]?|footnote"
    r"|annotation|listtext|pntext|pn|xe|tc|nonesttables|listtable|listoverridetable|revtbl|Scrv"
)
_COUNTED = {
    "footnote": LeftOut.NOTE,
    "annotation": LeftOut.COMMENT,
    **dict.fromkeys(("pict", "object", "shp", "NeXTGraphic"), LeftOut.PICTURE),
    **dict.fromkeys(("header", "footer", "headerr", "footerr"), LeftOut.HEADER),
    **dict.fromkeys(("deleted", "revised"), LeftOut.TRACKED),
    "trowd": LeftOut.TABLE,
}
_HALVES = re.compile(r"[\ud800-\udfff]+")  # an emoji is written as two
_PARAGRAPH_ENDS = {"par", "\n", "\r", "sect", "page", "cell", "nestcell"}
_CHARACTERS = {
    "line": "\u2028",
    "tab": "\t",
    "~": "\xa0",
    "_": "-",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "zwj": "\u200d",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
_DOCUMENT_CODE_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
_FONT_CODE_PAGES = {
    0: 1252,
    77: 10000,
    128: 932,
    129: 949,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
}
_MAC_CODECS = {10000: "mac_roman", 10006: "mac_greek", 10007: "mac_cyrillic", 10029: "mac_latin2"}
_PLAIN_LETTERS = {"font": None, "is_hidden": False, "is_deleted": False}
_PLAIN_LETTERS |= {"is_italic": False, "is_bold": False}
_PLAIN_PARAGRAPH = {"level": 0, "is_contents": False, "is_drop_cap": False}


class _Group(NamedTuple):
    """What holds until the closing brace."""

    destination: str = _BODY
    stand_ins: int = 1  # characters after each \u, for programs that do not know Unicode
    style: tuple[str, int] = ("s", 0)  # the one being defined
    font: int | None = None
    is_hidden: bool = False
    is_deleted: bool = False
    is_italic: bool = False
    is_bold: bool = False
    level: int = 0
    is_contents: bool = False
    is_drop_cap: bool = False


def read(path: Path, left_out: Counter[LeftOut]) -> list[Styled]:
    source = read_file(path, LIMIT_MEGABYTES).removeprefix(b"\xef\xbb\xbf").strip(b"\0\r\n\t ")
    try:
        text = Styled.joined(_Reader(left_out).paragraphs(source), "\u2029")
        whole = text.sub(
            _HALVES, lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16")
        )
    except (ValueError, LookupError):
        raise UserError(
            f"{path} is damaged, or is not really an .rtf file. "
            "Open it in your word processor and save a copy."
        ) from None
    left_out[LeftOut.FORMATTING] += 1
    return [*without_scrivener_marks(whole, left_out).split("\u2029")]


class _Reader:
    def __init__(self, left_out: Counter[LeftOut]) -> None:
        self._left_out = left_out
        self._groups = [_Group()]
        self._code_page = 1252
        self._usual_font = 0
        self._code_pages: dict[int | None, int] = {}  # by font
        self._styles: dict[tuple[str, int], dict[str, Any]] = {}
        self._bytes = bytearray()  # not yet decoded, as a character may take several
        self._stand_ins_left = 0
        self._aside: list[str] = []  # a style's name, or a field's instruction
        self._pieces: list[tuple[str, int]] = []
        self._format = _Group()  # of the paragraph's last text

    def paragraphs(self, source: bytes) -> Iterator[Styled]:
        """Raises ValueError or LookupError if it is damaged."""
        if not source.startswith(b"{\\rtf"):
            raise ValueError
        place, is_starred = 0, False
        while token := _TOKEN.search(source, place):
            place = token.end()
            if token["text"] or token["byte"] or token["sign"] in (b"\\", b"{", b"}"):
                found = token["text"] or token["sign"] or bytes([int(token["byte"], 16)])
                self._bytes += found[self._stand_ins_left :]
                self._stand_ins_left = max(self._stand_ins_left - len(found), 0)
                continue
            self._decode()
            word = (token["word"] or token["sign"] or b"").decode("latin-1")
            number = int(token["number"]) if token["number"] else None
            group = self._groups[-1]
            if token["brace"]:
                self._open_or_close(token["brace"])
            elif word == "bin":
                place += max(number or 0, 0)
            elif self._stand_ins_left and word in _CHARACTERS:
                self._stand_ins_left -= 1
            elif word in _PARAGRAPH_ENDS:
                if group.destination == _BODY and not (group.is_deleted or group.is_drop_cap):
                    yield self._paragraph()
            elif group.destination != _NOWHERE and word != "*":
                self._obey(word, number, is_starred)
            is_starred = word == "*"
        self._decode()
        if self._groups[1:]:
            raise ValueError
        yield self._paragraph()

    def _paragraph(self) -> Styled:
        text, self._pieces = Styled.of(self._pieces), []
        self._left_out[LeftOut.CONTENTS] += self._format.is_contents
        return Styled() if self._format.is_contents else marked(self._format.level, text)

    def _open_or_close(self, brace: bytes) -> None:
        self._stand_ins_left = 0
        if brace == b"{":
            self._groups.append(self._groups[-1])
        elif self._groups[1:]:
            closed = self._groups.pop()
            if closed.destination == "stylesheet" and self._aside:
                called, self._aside = "".join(self._aside).strip(" ;"), []
                self._styles[closed.style] = {
                    "is_hidden": closed.is_hidden,
                    "level": heading_level(called) or closed.level,
                    "is_contents": is_contents_style(called),
                }

    def _obey(self, word: str, number: int | None, is_starred: bool) -> None:
        group, value = self._groups[-1], number or 0
        changes: dict[str, Any] = {}
        if word in _COUNTED and group.destination == _BODY:
            self._left_out[_COUNTED[word]] += 1
        match word:
            case _ if word in _READ_ASIDE:
                changes, self._aside = {"destination": word}, []
            case "fldrslt" if is_generated_field("".join(self._aside)):
                changes, self._aside = {"destination": _NOWHERE}, []
            case "s" | "cs" if group.destination == "stylesheet":
                changes = {"style": (word, value)}
            case _ if is_starred or _LEFT_OUT.fullmatch(word):
                changes = {"destination": _NOWHERE}
            case "s" | "cs":
                changes = {key: on for key, on in self._styles.get((word, value), {}).items() if on}
            case "u":
                self._add(chr(value % 0x10000 if value < 0 else min(value, 0x10FFFF)))
                self._stand_ins_left = group.stand_ins
            case "uc":
                changes = {"stand_ins": max(value, 0)}
            case "ansicpg" | "mac" | "pc" | "pca":
                self._code_page = _DOCUMENT_CODE_PAGES.get(word, value) or self._code_page
            case "deff":
                self._usual_font = value
            case "f":
                changes = {"font": value}
            case "fcharset" if value in _FONT_CODE_PAGES:
                if value or self._code_page not in _MAC_CODECS:  # there, 0 is any Latin font
                    self._code_pages[group.font] = _FONT_CODE_PAGES[value]
            case "plain":
                changes = _PLAIN_LETTERS
            case "pard":
                changes = _PLAIN_PARAGRAPH
            case "i" | "b":
                changes = {"is_italic" if word == "i" else "is_bold": number != 0}
            case "v":
                changes = {"is_hidden": number != 0}
            case "deleted" | "mvf":
                changes = {"is_deleted": number != 0}
            case "outlinelevel":
                changes = {"level": level_of_outline(value)}
            case "dropcapt":
                changes = {"is_drop_cap": bool(value)}
            case _ if word in _CHARACTERS:
                self._add(_CHARACTERS[word])
        if changes:
            self._groups[-1] = group._replace(**changes)

    def _decode(self) -> None:
        if not self._bytes:
            return
        group = self._groups[-1]
        font = self._usual_font if group.font is None else group.font
        page = self._code_pages.get(font, self._code_page)
        errors = "strict" if group.destination == _BODY else "replace"
        self._add(self._bytes.decode(_MAC_CODECS.get(page, f"cp{page}"), errors))
        self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination in ("stylesheet", "fldinst"):
            self._aside.append(text)
        elif group.destination == _BODY and not (group.is_hidden or group.is_deleted):
            self._pieces.append((text, emphasis_of(group.is_italic, group.is_bold)))
            self._format = group
        elif group.destination == _BODY and group.is_hidden:
            self._left_out[LeftOut.HIDDEN] += 1
