"""Other words for the one at the cursor, offered beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from cnstudio.errors import UserError
from cnstudio.ui.widgets.controls import SummaryTable, column, label
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.worker.messages import Priority
from cnstudio.write.other_words import wording
from cnstudio.write.other_words.jobs import FindAlternatives
from cnstudio.write.other_words.results import Alternatives

_WIDTH_IN_LINES = 27
_HEIGHT_IN_LINES = 15


class AlternativesPopup(QFrame):
    def __init__(self, editor: Editor, live: LiveScores) -> None:
        super().__init__(editor, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.found: Alternatives | None = None
        self.table = SummaryTable("Alternatives", ["Word", "Chance", "Guarded CN", "DSI"])
        self.heading = label(wrap=True)
        self.note = label(kind="small", wrap=True)
        self._editor = editor
        self._live = live
        self.slot = live.slot(Priority.BRIEF)
        self.slot.report_to(updated=self._show, done=self._show, failed=self._show_failure)
        live.edited.connect(self.hide)
        self.table.itemClicked.connect(self._apply)
        self.table.itemActivated.connect(self._apply)
        column(self, (12, 10, 12, 10), spacing=4).add(self.heading, self.table, self.note)

    def offer(self) -> None:
        self.found = None
        self.table.show_rows([])
        self.heading.setText("Looking for less expected words that fit…")
        self.note.setText("")
        line = self.fontMetrics().height()
        self.setFixedSize(_WIDTH_IN_LINES * line, _HEIGHT_IN_LINES * line)
        start, end = self._editor.selection()
        word = self._editor.cursorRect(self._editor.cursor_over(start, start))
        place = self._editor.viewport().mapToGlobal(word.bottomLeft())
        screen = self._editor.screen().availableGeometry()
        if place.y() + self.height() > screen.bottom():
            place.setY(place.y() - word.height() - self.height())
        place.setX(min(place.x(), screen.right() - self.width()))
        self.move(place)
        self.show()
        self.table.setFocus()
        if len(self._editor.text()[start:end].split()) > 1:
            self.heading.setText("Select a single word, or put the cursor in one.")
        else:
            self.slot.submit(FindAlternatives(self._live.request(cursor=(start + end) // 2)))

    def hideEvent(self, event: QHideEvent) -> None:
        self.slot.cancel()

    def _show(self, found: Alternatives) -> None:
        self.found = found
        self.table.show_rows([wording.of_alternative(found, each) for each in found.others])
        if self.table.current_row() is None:
            self.table.choose(0)
        heading, note = wording.of_alternatives(found, finished=not self.slot.busy)
        self.heading.setText(heading)
        self.note.setText(note)

    def _show_failure(self, error: UserError) -> None:
        self.heading.setText(str(error))

    def _apply(self) -> None:
        found, number = self.found, self.table.current_row()
        if found and number is not None:
            self.found = None  # some desktops both click and activate
            self.hide()
            word = found.others[number].word
            self._editor.replace([(found.start, found.end, word)])
            self._editor.setTextCursor(self._editor.cursor_over(*[found.start + len(word)] * 2))
