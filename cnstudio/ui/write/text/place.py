"""Keeping the reader's place while a long text is laid out again.

Qt lays a text out from the top, a part at a time between other events. Any question about a place
further down makes it do all up to there in one step. So nothing is asked, and the editor is not
painted, until Qt has come to the place by itself.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextBlock, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from cnstudio.ui.widgets.controls import one_shot

LAID_OUT_AT_ONCE = 50_000  # characters
_SCREENFUL = 5000  # characters
_LOOK_EVERY_MS = 4


class Place(NamedTuple):
    position: int  # Qt's
    from_top: int  # of the view, in pixels
    shows_cursor: bool = False  # even if the view must then move on


class PlaceKeeper(QObject):
    arrived = Signal()

    def __init__(self, editor: QTextEdit) -> None:
        super().__init__(editor)
        self.awaited: Place | None = None
        self._editor = editor
        self._is_changing = False
        self._blink_ms = QApplication.cursorFlashTime()
        self._look = one_shot(self, _LOOK_EVERY_MS, self._arrive_if_laid_out)

    @contextmanager
    def changing(self, place: Place | None = None) -> Iterator[None]:
        """With a place, or after a large edit, the text is laid out only once this has ended.

        No event may be handled meanwhile, as Qt would go on laying out a text that has gone.
        """
        was_changing, self._is_changing = self._is_changing, True
        if place:
            self._put_off(place)
        try:
            yield
        finally:
            self._is_changing = was_changing
            if self.awaited and not was_changing:
                self._editor.document().setLayoutEnabled(True)
                self._arrive_if_laid_out()

    def note_edit(self, position: int, removed: int, added: int) -> None:
        """For `contentsChange`, which comes before the edit is laid out."""
        if self._is_changing and added > LAID_OUT_AT_ONCE:
            place = self.awaited or Place(0, -self._editor.verticalScrollBar().value())
            self._put_off(place._replace(shows_cursor=True))

    def show(self, place: Place) -> None:
        if self.awaited:
            self.awaited = place
        else:
            self._scroll_to(place)

    def arrive(self) -> None:
        """Now, however much is still to be laid out."""
        if place := self.awaited:
            self._look.stop()
            self._scroll_to(place)
            self.awaited = None
            QApplication.setCursorFlashTime(self._blink_ms)
            self._editor.setUpdatesEnabled(True)
            self.arrived.emit()

    def _put_off(self, place: Place) -> None:
        self.awaited = place
        self._editor.document().setLayoutEnabled(False)
        self._editor.setUpdatesEnabled(False)
        QApplication.setCursorFlashTime(0)  # each blink asks where the cursor is

    def _arrive_if_laid_out(self) -> None:
        if self.awaited:
            last = self._last_needed(self.awaited)
            if last.position() <= LAID_OUT_AT_ONCE or last.layout().lineCount():
                self.arrive()
            else:
                self._look.start()

    def _last_needed(self, place: Place) -> QTextBlock:
        document = self._editor.document()
        cursor = self._editor.textCursor().position() if place.shows_cursor else 0
        return document.findBlock(
            min(max(place.position, cursor) + _SCREENFUL, document.characterCount() - 1)
        )

    def _scroll_to(self, place: Place) -> None:
        editor, bar = self._editor, self._editor.verticalScrollBar()
        document = editor.document()
        # The bar hears only later of what has just been laid out.
        bottom = document.documentLayout().blockBoundingRect(self._last_needed(place)).bottom()
        bar.setMaximum(max(bar.maximum(), int(bottom) - editor.viewport().height()))
        cursor = QTextCursor(document)
        cursor.setPosition(min(place.position, document.characterCount() - 1))
        top = bar.value() + editor.cursorRect(cursor).top() if place.position else 0
        bar.setValue(top - place.from_top)
        if place.shows_cursor:
            editor.ensureCursorVisible()
