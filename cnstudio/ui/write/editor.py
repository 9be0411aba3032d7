"""A centred column of plain, well-set text."""

import re

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent, QTextBlockFormat, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QFrame, QTextEdit

from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

_SERIFS = ["Charter", "Charis SIL", "Iowan Old Style", "Georgia", "Noto Serif", "DejaVu Serif"]
_COLUMN_CHARACTERS = 72
_LINE_END = re.compile(r"\r\n|[\r\n]")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")


def editor_text(document: str) -> str:
    """A file's text with its paragraphs and line breaks as the editor keeps them.

    A single line end must not become a paragraph, or a wrapped file would score differently here.
    """
    lines = _LINE_END.sub("\n", document).strip("\n")
    return _BLANK_LINES.sub("\u2029", lines).replace("\n", "\u2028")


class Editor(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Draft")
        self.setPlaceholderText("Start writing, or paste a draft.")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        font = QFont(_SERIFS)
        font.setStyleHint(QFont.StyleHint.Serif)
        font.setPointSizeF(self.font().pointSizeF() * 1.45)
        self.setFont(font)
        self._words_of_paragraph: dict[str, int] = {}
        self._paragraph = QTextBlockFormat()
        minimum = QTextBlockFormat.LineHeightTypes.MinimumHeight
        line = font.pointSizeF() * self.logicalDpiY() / 72 * 1.6
        self._paragraph.setLineHeight(line, int(minimum.value))
        self._paragraph.setBottomMargin(line / 2)

    def text(self) -> str:
        """Exactly what was typed: `toPlainText` would lose no-break spaces and paragraph ends."""
        return self.document().toRawText()

    def word_count(self) -> int:
        """Counts again only the paragraphs that changed, which keeps a long draft quick."""
        known = self._words_of_paragraph
        paragraphs = self.text().split("\u2029")
        self._words_of_paragraph = {
            text: known[text] if text in known else count_words(normalise(text).text)
            for text in paragraphs
        }
        return sum(self._words_of_paragraph[text] for text in paragraphs)

    def load(self, text: str, cursor_position: int = 0) -> None:
        """Show another text. That is no edit: it sends no signal and cannot be undone."""
        with QSignalBlocker(self):
            self.setPlainText(text)
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.setBlockFormat(self._paragraph)
        self.document().clearUndoRedoStacks()
        cursor.setPosition(min(cursor_position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # Left to itself, Qt takes Enter on an empty line to mean "drop the spacing".
            self.textCursor().insertBlock(self._paragraph)
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):  # over the margins, where Qt would ignore it
            self.wheelEvent(event)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        sample = "the quick brown fox jumps over the lazy dog "
        column = self.fontMetrics().horizontalAdvance(sample) * _COLUMN_CHARACTERS // len(sample)
        side = max((self.width() - column) // 2, 24)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 20, side - 10, 8)
        super().resizeEvent(event)
