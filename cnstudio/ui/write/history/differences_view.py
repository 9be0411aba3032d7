"""The text of a comparison, put in a little at a time so that a book's does not hold the window."""

import time
from collections import deque

from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from cnstudio.reports import wording
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.theme import current_theme, translucent
from cnstudio.write.drafts.differences import Change, Piece

_CONTEXT_CHARACTERS = 300
_SLICE_SECONDS = 0.015
_SAME = "These two versions have the same words. Italics and bold are not compared."


class DifferencesView(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName("Differences in the text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.is_whole = False
        self._waiting: deque[Piece] = deque()
        self._next = one_shot(self, 0, self._add_some)

    def say(self, message: object) -> None:
        self._next.stop()
        self.is_whole = False
        self.setPlainText(str(message))

    def show_pieces(self, pieces: list[Piece]) -> None:
        is_same = all(piece.change is Change.KEPT for piece in pieces)
        self.say(_SAME if is_same else "")
        self._waiting = deque(() if is_same else pieces)
        paragraph = QTextBlockFormat()
        paragraph.setLineHeight(125, int(QTextBlockFormat.LineHeightTypes.ProportionalHeight.value))
        paragraph.setBottomMargin(self.fontMetrics().height())
        QTextCursor(self.document()).setBlockFormat(paragraph)
        self._add_some()

    def _add_some(self) -> None:
        deadline, styles = time.monotonic() + _SLICE_SECONDS, _styles()
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        is_first = cursor.atStart()
        while self._waiting and time.monotonic() < deadline:
            change, text = self._waiting.popleft()
            if change is Change.KEPT:
                text = _abridged(text)
            else:  # a changed paragraph break is invisible without its sign
                text, end, rest = text.partition("\u2029")
                text += end and f"¶{end}"
                self._waiting.extendleft([Piece(change, rest)] if rest else [])
            cursor.insertText(text, styles[change])
        if is_first:  # the reader's cursor has been pushed along
            self.moveCursor(QTextCursor.MoveOperation.Start)
        self.is_whole = not self._waiting
        if self._waiting:
            self._next.start()


def _styles() -> dict[Change, QTextCharFormat]:
    styles, theme = {change: QTextCharFormat() for change in Change}, current_theme()
    styles[Change.REMOVED].setFontStrikeOut(True)
    styles[Change.REMOVED].setBackground(translucent(theme.marker, 0.22))
    styles[Change.ADDED].setFontUnderline(True)
    styles[Change.ADDED].setBackground(translucent(theme.accent, 0.22))
    return styles


def _abridged(kept: str) -> str:
    if len(kept) <= 4 * _CONTEXT_CHARACTERS:
        return kept
    opening = kept[:_CONTEXT_CHARACTERS].rpartition(" ")[0]
    closing = kept[-_CONTEXT_CHARACTERS:].partition(" ")[2]
    skipped = len(kept[len(opening) : len(kept) - len(closing)].split())
    return f"{opening} …\u2029[{wording.counted(skipped, 'unchanged word')}]\u2029… {closing}"
