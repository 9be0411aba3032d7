"""Copied and pasted text, with its italics and bold and no other formatting."""

import re
from functools import partial
from html import escape
from itertools import zip_longest

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QWidget

from cnstudio.files.documents.plain import split_paragraphs
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.ui.write.text.document import emphasis_between
from cnstudio.ui.write.text.typed import Typed

_OWN_TEXT = "application/x-cnstudio-text"  # plain text cannot tell a line's end from a paragraph's
_OWN_EMPHASIS = "application/x-cnstudio-emphasis"
_BLANK_LINE = re.compile(r"\S\s*\n[^\S\n]*\n\s*\S")
_WORD = re.compile(r"[^\s\ufffc]+")  # U+FFFC stands for a picture
_TAGS = {0: "{}", ITALIC: "<i>{}</i>", BOLD: "<b>{}</b>", ITALIC | BOLD: "<b><i>{}</i></b>"}
_LONGEST_PAGE = 5_000_000


class _Page(QTextDocument):
    def loadResource(self, kind: int, name: QUrl | str) -> None:
        """What was copied may name files, and none is ever opened."""


def copied(text: Styled) -> QMimeData:
    data = QMimeData()
    data.setData(_OWN_TEXT, text.text.encode(errors="replace"))
    data.setData(_OWN_EMPHASIS, text.stored_emphasis().encode())
    data.setText(text.text.replace("\u2029", "\n").replace("\u2028", "\n"))
    if text.emphasis:
        paragraphs = (
            "".join(_TAGS[kind].format(escape(piece)) for piece, kind in paragraph.pieces())
            for paragraph in text.split("\u2029")
        )
        body = "".join(f'<p style="white-space: pre-wrap">{each}</p>' for each in paragraphs)
        data.setHtml('<meta charset="utf-8">' + body.replace("\u2028", "<br>"))
    return data


def pasted(source: QMimeData, into: QWidget) -> Styled:
    if source.hasFormat(_OWN_TEXT):
        own = (bytes(source.data(kind).data()) for kind in (_OWN_TEXT, _OWN_EMPHASIS))
        return Styled.from_stored(*(each.decode(errors="replace") for each in own))
    return waited_for(into, "Pasting", partial(_from_elsewhere, source.text(), source.html()))


def _from_elsewhere(text: str, html: str) -> Styled:
    if _BLANK_LINE.search(text):  # as in a text file, whose lines may be wrapped
        text = "\u2029".join(split_paragraphs(text))
    return Styled(text, _emphasis_from(html, text) if 0 < len(html) <= _LONGEST_PAGE else b"")


def _emphasis_from(html: str, text: str) -> bytes:
    """The words are always the plain copy's. The page's emphasis holds if it has the same ones."""
    page = _Page()
    page.setHtml(html)
    typed = Typed(page)
    shown = typed.by_code_point(emphasis_between(page, 0, page.characterCount()))
    emphasis = bytearray()
    # Word by word, as listing a book's would keep the window's thread waiting.
    for their, our in zip_longest(_WORD.finditer(typed.text), _WORD.finditer(text)):
        if not (their and our and their[0] == our[0]):
            return b""
        space = shown[max(their.start() - 1, 0)] if emphasis else 0
        emphasis += bytes([space]) * (our.start() - len(emphasis)) + shown[slice(*their.span())]
    return bytes(emphasis)
