"""A centred column of plain, well-set text."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QMimeData, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from cnstudio.files.documents.marks import unmarked
from cnstudio.files.documents.plain import split_paragraphs
from cnstudio.text.normalise import normalise
from cnstudio.text.words import Span, count_words
from cnstudio.ui.widgets.theme import SERIFS
from cnstudio.ui.write.text.typed import Typed

_COLUMN_CHARACTERS = 72
_LINE_IN_EMS = 1.6
_OWN_TEXT = "application/x-cnstudio-text"  # plain text cannot tell a line's end from a paragraph's
_BLANK_LINE = re.compile(r"\S\s*\n[^\S\n]*\n\s*\S")

Highlight = tuple[int, int, QTextCharFormat]


class _Headings(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if level := unmarked(text)[0]:
            style = QTextCharFormat()
            style.setFontWeight(QFont.Weight.Bold)
            style.setProperty(QTextFormat.Property.FontSizeAdjustment, 1 if level < 3 else 0)
            self.setFormat(level, self.currentBlock().length(), style)
            self.setFormat(0, level, QColor(128, 128, 128, 140))


class Editor(QTextEdit):
    """Its positions count code points of `text()`, as the rest of the product does."""

    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setAccessibleName("Draft")
        self.setPlaceholderText("Start writing, paste a draft, or drop a manuscript here.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        font = QFont(SERIFS)
        font.setStyleHint(QFont.StyleHint.Serif)
        self._usual_points = self.font().pointSizeF() * 1.45
        font.setPointSizeF(self._usual_points)
        self.setFont(font)
        self._typed: Typed | None = None
        self._words_of_paragraph: dict[str, int] = {}
        self._highlights: dict[str, list[QTextEdit.ExtraSelection]] = {}
        # In proportion, since setting a new spacing for each font size would be an edit.
        line = self._usual_points * self.logicalDpiY() / 72 * _LINE_IN_EMS
        self._paragraph = QTextBlockFormat()
        self._paragraph.setLineHeight(
            100 * line / QFontMetricsF(font).height(),
            int(QTextBlockFormat.LineHeightTypes.ProportionalHeight.value),
        )
        self._paragraph.setBottomMargin(line / 2)
        self.document().contentsChange.connect(self._forget_text)
        _Headings(self.document())
        self.verticalScrollBar().valueChanged.connect(self.view_changed)

    @property
    def typed(self) -> Typed:
        if self._typed is None:
            # `toPlainText` would lose no-break spaces and paragraph ends.
            self._typed = Typed(self.document().toRawText())
        return self._typed

    def text(self) -> str:
        return self.typed.text

    def word_count(self) -> int:
        """Counts again only the paragraphs that changed, which keeps a long draft quick."""
        known = self._words_of_paragraph
        paragraphs = self.text().split("\u2029")
        self._words_of_paragraph = {
            text: known[text] if text in known else count_words(normalise(text).text)
            for text in paragraphs
        }
        return sum(self._words_of_paragraph[text] for text in paragraphs)

    def load(self, text: str, qt_position: int = 0) -> None:
        """Show another text. That is no edit: it sends no signal and cannot be undone."""
        self._highlights.clear()
        self.setExtraSelections([])
        with QSignalBlocker(self):
            self.setPlainText(text)
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.setBlockFormat(self._paragraph)
            self._forget_text()
            self.document().clearUndoRedoStacks()
            cursor.setPosition(min(qt_position, self.document().characterCount() - 1))
            self.setTextCursor(cursor)

    def selection(self) -> Span:
        cursor = self.textCursor()
        return self.typed.index(cursor.selectionStart()), self.typed.index(cursor.selectionEnd())

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor, length = QTextCursor(self.document()), len(self.text())
        cursor.setPosition(self.typed.qt_position(min(start, length)))
        cursor.setPosition(self.typed.qt_position(min(end, length)), cursor.MoveMode.KeepAnchor)
        return cursor

    def go_to(self, start: int, end: int | None = None) -> None:
        """Put the cursor there, or select up to `end`, with the place near the top of the view."""
        self.setTextCursor(self.cursor_over(start, start if end is None else end))
        top = self.cursorRect(self.cursor_over(start, start)).top()
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + top - self.viewport().height() // 6)

    def replace(self, changes: Iterable[tuple[int, int, str]]) -> None:
        """Spans in order, each with its new text. One undo takes back them all."""
        typed = self.typed
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for start, end, text in reversed(list(changes)):
            cursor.setPosition(typed.qt_position(start))
            cursor.setPosition(typed.qt_position(end), cursor.MoveMode.KeepAnchor)
            cursor.insertText(text)
        cursor.endEditBlock()

    def visible_span(self) -> Span:
        corners = (QPoint(0, 0), self.viewport().rect().bottomRight())
        start, end = (self.cursorForPosition(corner).position() for corner in corners)
        return self.typed.index(start), self.typed.index(end)

    def highlight(self, owner: str, highlights: Iterable[Highlight]) -> None:
        """Replace an owner's highlights. They move with their words as the text is edited."""
        selections = []
        for start, end, style in highlights:
            cursor = self.cursor_over(start, end)
            cursor.setKeepPositionOnInsert(True)
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, style
            selections.append(selection)
        if selections or self._highlights.get(owner):
            self._highlights[owner] = selections
            self.setExtraSelections([each for own in self._highlights.values() for each in own])

    def set_zoom(self, percent: int) -> None:
        font = self.font()
        font.setPointSizeF(self._usual_points * percent / 100)
        self.setFont(font)
        self._centre_column()
        self.ensureCursorVisible()
        self.view_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # Left to itself, Qt takes Enter on an empty line to mean "drop the spacing".
            self.textCursor().insertBlock(self._paragraph)
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def createMimeDataFromSelection(self) -> QMimeData:
        text, data = self.textCursor().selectedText(), QMimeData()
        data.setData(_OWN_TEXT, text.encode(errors="replace"))
        data.setText(text.replace("\u2029", "\n").replace("\u2028", "\n"))
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is the window's to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text()
        if source.hasFormat(_OWN_TEXT):
            text = bytes(source.data(_OWN_TEXT).data()).decode(errors="replace")
        elif _BLANK_LINE.search(text):  # as in a text file, whose lines may be wrapped
            text = "\u2029".join(split_paragraphs(text))
        if text:
            self.insertPlainText(text)
            self.ensureCursorVisible()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):  # over the margins, where Qt would ignore it
            self.wheelEvent(event)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)
        self.view_changed.emit()

    def _centre_column(self) -> None:
        sample = "the quick brown fox jumps over the lazy dog "
        column = self.fontMetrics().horizontalAdvance(sample) * _COLUMN_CHARACTERS // len(sample)
        margin = max((self.width() - column) // 2, 24)
        if margin != self.viewportMargins().left():
            self.setViewportMargins(margin, 20, margin - 10, 8)

    def _forget_text(self) -> None:
        self._typed = None
