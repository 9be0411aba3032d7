"""A centred column of well-set text, with italics and bold."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QMimeData, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QMenu, QTextEdit

from cnstudio.files.documents.lengths import check_editable
from cnstudio.files.documents.styled import Styled
from cnstudio.text.words import Span
from cnstudio.ui.widgets.controls import one_shot, telling_failure
from cnstudio.ui.widgets.theme import SERIFS
from cnstudio.ui.write.text.clipboard import copied, pasted
from cnstudio.ui.write.text.document import (
    DraftDocument,
    emphasis_in,
    has_long_run,
    insert_styled,
    style_of,
)
from cnstudio.ui.write.text.place import LAID_OUT_AT_ONCE, Place, PlaceKeeper
from cnstudio.ui.write.text.typed import Typed
from cnstudio.ui.write.text.word_counts import WordCounts
from cnstudio.write.drafts.differences import changed_paragraphs
from cnstudio.write.punctuation import smart_ending

_COLUMN_CHARACTERS = 72
_LINE_IN_EMS = 1.6
_DRAFTS_WITH_UNDO = 12
_SCROLL_BAR = 10
_RESIZING_MS = 150  # a long text waits until the window has its size
_LOOKED_BACK = 2000  # for the quotation mark that is still open
_READING = (
    Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
)

Highlight = tuple[int, int, QTextCharFormat]


class Editor(QTextEdit):
    """Its positions count code points of `text()`, as the rest of the product does."""

    view_changed = Signal()
    refused = Signal()  # an edit, while the text is read-only

    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setAccessibleName("Draft")
        self.setPlaceholderText("Write, paste, or drop a file here.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        # Or Qt would wrap the whole text again for each pixel that the window gains or loses.
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._resized = one_shot(self, _RESIZING_MS, self._wrap)
        self._place = PlaceKeeper(self)
        self._place.arrived.connect(self.view_changed)
        font = QFont(SERIFS)
        font.setStyleHint(QFont.StyleHint.Serif)
        self._usual_points = self.font().pointSizeF() * 1.45
        font.setPointSizeF(self._usual_points)
        self._font = font
        self.setFont(font)
        self.is_smart = True  # about quotes and dashes
        self._with_undo: dict[int, DraftDocument] = {}  # by draft, the last shown last
        self.word_counts = WordCounts()
        self._highlights: dict[str, list[QTextEdit.ExtraSelection]] = {}
        # In proportion, since setting a new spacing for each font size would be an edit.
        line = self._usual_points * self.logicalDpiY() / 72 * _LINE_IN_EMS
        self._paragraph = QTextBlockFormat()
        self._paragraph.setLineHeight(
            100 * line / QFontMetricsF(font).height(),
            int(QTextBlockFormat.LineHeightTypes.ProportionalHeight.value),
        )
        self._paragraph.setBottomMargin(line / 2)
        self._document = self._new_document(Styled())
        self.setDocument(self._document)
        self.verticalScrollBar().valueChanged.connect(self.view_changed)

    @property
    def typed(self) -> Typed:
        return self._document.typed

    def text(self) -> str:
        return self.typed.text

    def styled(self) -> Styled:
        return self._document.styled()

    def word_count(self) -> int:
        return sum(self.word_counts.of(self.text()) or ())

    def load(self, draft_id: int, text: Styled, qt_position: int = 0) -> None:
        """Show another draft. That is no edit, and what could be undone in it before still can."""
        self._highlights.clear()
        self.setExtraSelections([])
        document = self._with_undo.pop(draft_id, None)
        if document is None or document.styled() != text:
            document = self._new_document(text)
        self._with_undo[draft_id] = document
        qt_position = min(qt_position, document.characterCount() - 1)
        place = Place(qt_position, self.viewport().height() // 2)
        with self._place.changing(place), QSignalBlocker(self):
            document.setLayoutEnabled(False)
            document.setDefaultFont(self.font())
            self._wrap_anywhere(document.has_long_run)
            self.setDocument(document)
            self._document = document
            if not document.has_long_run:
                self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
            cursor = QTextCursor(document)
            cursor.setPosition(qt_position)
            self.setTextCursor(cursor)
        for old in list(self._with_undo)[:-_DRAFTS_WITH_UNDO]:
            self.forget(old)

    def forget(self, draft_id: int) -> None:
        self._with_undo.pop(draft_id, None)

    def set_read_only(self, is_read_only: bool) -> None:
        self.setReadOnly(is_read_only)
        if is_read_only:
            self.setTextInteractionFlags(_READING)
            self._document.clearUndoRedoStacks()

    def change_to(self, text: Styled) -> int:
        """One edit, of the paragraphs that differ alone. Gives where they start."""
        start, end, new = changed_paragraphs(self.styled(), text)
        with self._place.changing():
            self._insert(self.cursor_over(start, end), new)
        if self.isReadOnly():
            self._document.clearUndoRedoStacks()
        return start

    def toggle_emphasis(self, kind: int) -> None:
        """Of the selection, or else of what is typed next."""
        if self.may_edit():
            present = self.styled().part(*self.selection()).pieces()
            kinds = [each for text, each in present if text.strip()]
            is_on = all(each & kind for each in kinds or [emphasis_in(self.currentCharFormat())])
            with self._place.changing():
                self.mergeCurrentCharFormat(style_of(0 if is_on else kind, kind))

    def undo(self) -> None:
        with self._place.changing():
            super().undo()

    def redo(self) -> None:
        with self._place.changing():
            super().redo()

    def context_menu(self) -> QMenu:
        """Qt's own Undo and Redo would lay a book out in one step."""
        menu, document = QMenu(self), self._document
        may_edit, has_selection = not self.isReadOnly(), self.textCursor().hasSelection()
        may_remove, keys = may_edit and has_selection, QKeySequence.StandardKey
        for title, key, act, is_possible in (
            ("&Undo", keys.Undo, self.undo, document.isUndoAvailable()),
            ("&Redo", keys.Redo, self.redo, document.isRedoAvailable()),
            ("Cu&t", keys.Cut, self.cut, may_remove),
            ("&Copy", keys.Copy, self.copy, has_selection),
            ("&Paste", keys.Paste, self.paste, self.canPaste()),
            ("&Delete", keys.Delete, lambda: self.replace([(*self.selection(), "")]), may_remove),
            ("Select &all", keys.SelectAll, self.selectAll, not document.isEmpty()),
        ):
            shown = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            menu.addAction(f"{title}\t{shown}", act).setEnabled(is_possible)
        menu.insertSeparator(menu.actions()[2])
        return menu

    def may_edit(self) -> bool:
        if self.isReadOnly():
            self.refused.emit()
        return not self.isReadOnly()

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
        with self._place.changing(self._place.awaited):
            cursor = self.cursor_over(start, start if end is None else end)
            self.setTextCursor(cursor)
            self._place.show(Place(cursor.anchor(), self.viewport().height() // 6))

    def replace(self, changes: Iterable[tuple[int, int, str]]) -> None:
        """Spans in order, each with its new text. One undo takes back them all."""
        if not self.may_edit():
            return
        typed = self.typed
        cursor = self.textCursor()  # undo returns to where the edit began
        cursor.beginEditBlock()
        for start, end, text in reversed(list(changes)):
            cursor.setPosition(typed.qt_position(start))
            cursor.setPosition(typed.qt_position(end), cursor.MoveMode.KeepAnchor)
            cursor.insertText(text)
        with self._place.changing():
            cursor.endEditBlock()

    def visible_span(self) -> Span:
        """Empty while the text is being laid out. `view_changed` follows."""
        if place := self._place.awaited:
            return (index := min(self.typed.index(place.position), len(self.text()))), index
        return self._first_at(QPoint(0, 0)), self._first_at(self.viewport().rect().bottomRight())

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
        self._use_font(font)

    def set_family(self, family: str) -> None:
        """With none, or one that is no longer installed, the usual one serves."""
        font = self.font()
        font.setFamilies([family, *SERIFS] if family else SERIFS)
        self._use_font(font)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._place.arrive()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._place.arrive()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.isReadOnly():
            is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if event.text() and not is_command and event.key() != Qt.Key.Key_Escape:
                self.refused.emit()
            super().keyPressEvent(event)
        elif is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            # Left to itself, Qt takes Enter on an empty line to mean "drop the spacing".
            self.textCursor().insertBlock(self._paragraph)
            self.ensureCursorVisible()
        else:
            revision = self._document.revision()
            with self._place.changing():  # it may be a key that undoes
                super().keyPressEvent(event)
            if self._document.revision() != revision:
                self._smarten(event.text())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """On some keyboards a quotation mark is a dead key, and arrives this way."""
        super().inputMethodEvent(event)
        if not (self.isReadOnly() or event.preeditString()):
            self._smarten(event.commitString())

    def createMimeDataFromSelection(self) -> QMimeData:
        return copied(self.styled().part(*self.selection()))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is the window's to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self.may_edit() and (text := pasted(source, self)).text:
            with telling_failure(self):
                check_editable("What you pasted", text.text)
                with self._place.changing():
                    self._insert(cursor := self.textCursor(), text)
                    self.setTextCursor(cursor)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):  # over the margins, where Qt would ignore it
            self.wheelEvent(event)
            return True
        if isinstance(event, QKeyEvent) and _is_tab(event) and not self.isReadOnly():
            if event.modifiers():
                return self.focusNextChild()
            self.insertPlainText("\t")
            self.ensureCursorVisible()
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:  # a new theme puts back the first font
            self.setFont(self._font)
        else:
            super().changeEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)
        if self._document.characterCount() > LAID_OUT_AT_ONCE and self.lineWrapColumnOrWidth():
            self._resized.start()
        else:
            self._wrap()
        self.view_changed.emit()

    def _wrap(self) -> None:
        if (width := self._column_width()) != self.lineWrapColumnOrWidth():
            with self._place.changing(self._place_in_view()):
                self.setLineWrapColumnOrWidth(width)

    def _place_in_view(self) -> Place:
        if self._place.awaited:
            return self._place.awaited
        first, last = self.visible_span()
        top = self.cursor_over(first, first)
        shows_cursor = first <= self.typed.index(self.textCursor().position()) <= last
        if not self.verticalScrollBar().value():
            return Place(0, 0, shows_cursor)
        return Place(top.position(), self.cursorRect(top).top(), shows_cursor)

    def _new_document(self, text: Styled) -> DraftDocument:
        document = DraftDocument(text, self._paragraph)
        document.setDefaultFont(self.font())
        document.contentsChange.connect(self._place.note_edit)
        return document

    def _column_width(self) -> int:
        sample = "the quick brown fox jumps over the lazy dog "
        column = self.fontMetrics().horizontalAdvance(sample) * _COLUMN_CHARACTERS // len(sample)
        return max(min(column, self.width() - 48), 1)

    def _centre_column(self) -> None:
        margin = (self.width() - self._column_width()) // 2
        if margin != self.viewportMargins().left():
            self.setViewportMargins(margin, 20, margin - _SCROLL_BAR, 8)

    def _first_at(self, point: QPoint) -> int:
        """Between paragraphs, Qt answers with a place that it has not laid out yet, far ahead."""
        step = self.fontMetrics().height() * 3 // 4
        found = (self.cursorForPosition(point + QPoint(0, step * n)).position() for n in range(3))
        return self.typed.index(min(found))

    def _use_font(self, font: QFont) -> None:
        with self._place.changing(self._place_in_view()):
            self._font = font
            self.setFont(font)
            self._document.setDefaultFont(self.font())
            self.setLineWrapColumnOrWidth(self._column_width())
            self._centre_column()

    def _insert(self, cursor: QTextCursor, text: Styled) -> None:
        self._document.has_long_run |= has_long_run(text.text)
        self._wrap_anywhere(self._document.has_long_run)
        insert_styled(cursor, text)

    def _wrap_anywhere(self, is_needed: bool) -> None:
        if is_needed:
            self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)

    def _smarten(self, key: str) -> None:
        """As an edit of its own, so that one undo gives back what was typed."""
        if not self.is_smart or key not in ('"', "'", "-", "."):
            return
        end = self.selection()[1]
        paragraph = self.text()[max(end - _LOOKED_BACK, 0) : end].rpartition("\u2029")[2]
        if ending := smart_ending(paragraph):
            self.replace([(end - ending[0], end, ending[1])])


def _is_tab(event: QKeyEvent) -> bool:
    """Tab stays in the text, and Ctrl+Tab leaves it. Shift+Tab is another key, which Qt handles."""
    is_pressed = event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab
    return is_pressed and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
