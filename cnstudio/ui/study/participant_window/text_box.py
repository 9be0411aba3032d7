"""Where a participant's text is shown. Nothing is pasted into it or copied out of it."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from cnstudio.ui.widgets.theme import SERIFS

_LINE_PERCENT = 125


class TextBox(QTextEdit):
    key_went_down = Signal(object)
    key_came_up = Signal(object)
    composed = Signal()
    paste_refused = Signal()

    def __init__(self, name: str, scale: float) -> None:
        super().__init__(acceptRichText=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # Or the system's keyboard would suggest words, and learn them.
        hints = Qt.InputMethodHint
        self.setInputMethodHints(
            hints.ImhMultiLine | hints.ImhNoPredictiveText | hints.ImhSensitiveData
        )
        font = QFont(SERIFS)
        font.setPointSizeF(self.font().pointSizeF() * scale)
        self.setFont(font)
        self.document().setDocumentMargin(self.fontMetrics().height() * 0.6)

    @property
    def cursor_place(self) -> int:
        """In code points."""
        before = QTextCursor(self.document())
        before.setPosition(self.textCursor().position(), QTextCursor.MoveMode.KeepAnchor)
        return len(before.selectedText())

    def show_text(self, text: str, cursor_place: int) -> None:
        self.blockSignals(True)
        self.setPlainText(text)
        cursor, spacing = QTextCursor(self.document()), QTextBlockFormat()
        spacing.setLineHeight(_LINE_PERCENT, 1)  # proportional
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spacing)
        cursor.setPosition(len(text[:cursor_place].encode("utf-16-le")) // 2)
        self.setTextCursor(cursor)
        self.document().clearUndoRedoStacks()
        self.blockSignals(False)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab indents, or the words after it would go to a button. Shift+Tab leaves the box."""
        return (self.isReadOnly() or not forwards) and QWidget.focusNextPrevChild(self, forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.key_went_down.emit(event)
        keys = QKeySequence.StandardKey
        if event.matches(keys.Paste):
            self.paste_refused.emit()
        elif not (event.matches(keys.Copy) or event.matches(keys.Cut)):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.key_came_up.emit(event)
        super().keyReleaseEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.composed.emit()
        super().inputMethodEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.paste_refused.emit()

    def createMimeDataFromSelection(self) -> QMimeData:
        """X11 copies whatever is selected, and clipboard managers write that to disk."""
        data = super().createMimeDataFromSelection()
        data.text()  # Qt fills it at the first look, and only then can it be emptied
        data.clear()
        return data
