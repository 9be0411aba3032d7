"""Other words for the one at the cursor, offered beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QListWidget

from cnstudio.errors import UserError
from cnstudio.ui.widgets.controls import button, column, label, row
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.worker.messages import Priority
from cnstudio.write.other_words.jobs import FindAlternatives
from cnstudio.write.other_words.results import Alternative, Alternatives

_WIDTH_IN_LINES = 21
_MEANING_IN_LINES = 3


class AlternativesPopup(QFrame):
    def __init__(self, editor: Editor, live: LiveScores) -> None:
        super().__init__(editor, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAccessibleName("Other words")
        self.found: Alternatives | None = None
        self.shown: list[Alternative] = []
        self.heading = label(wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName("Other words, the best fit first. Enter applies one.")
        self.list.setSpacing(2)
        self.meaning = label(kind="small", wrap=True)
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.looser_button = button("Show looser matches", self._show_looser)
        self.looser_button.setAutoDefault(True)  # so that Enter presses it
        self._editor = editor
        self.slot = live.slot(Priority.BRIEF)
        self.slot.report_to(done=self._show, failed=self._show_failure)
        live.edited.connect(self.hide)
        self.list.itemClicked.connect(self._apply)
        self.list.itemActivated.connect(self._apply)
        self.list.currentRowChanged.connect(self._show_meaning)
        layout = column(self, (12, 10, 12, 10), spacing=6)
        layout.add(self.heading, self.list, self.meaning, row(self.looser_button, None))

    def offer(self) -> None:
        self.found = None
        start, end = self._editor.selection()
        if len(self._editor.text()[start:end].split()) > 1:
            self._fill("Select a single word, or put the cursor in one.", [])
        else:
            self._fill("Looking for words that keep your meaning…", [])
            self.slot.submit(FindAlternatives(self._editor.text(), (start + end) // 2))
        self.show()

    def hideEvent(self, event: QHideEvent) -> None:
        self.slot.cancel()

    def _show(self, found: Alternatives) -> None:
        self.found = found
        heading = f"No other word for “{found.original}”. {found.why_none}"
        if found.others:
            heading = f"In place of “{found.original}”:"
        self._fill(heading, found.others, has_more=bool(found.looser))

    def _show_looser(self) -> None:
        if found := self.found:
            heading = f"Near “{found.original}”, but some would change your meaning:"
            self._fill(heading, [*found.others, *found.looser])

    def _show_failure(self, error: UserError) -> None:
        self._fill(str(error), [])

    def _fill(self, heading: str, others: list[Alternative], *, has_more: bool = False) -> None:
        self.heading.setText(heading)
        self.setAccessibleDescription(heading)
        self.list.clear()
        self.shown = others
        self.list.addItems([each.word for each in others])
        self.list.setCurrentRow(0)
        self.list.setVisible(bool(others))
        self.meaning.setVisible(bool(others))
        self.looser_button.setVisible(has_more)
        (self.list if others else self.looser_button).setFocus()
        self._fit_beside_the_word()

    def _fit_beside_the_word(self) -> None:
        line = self.fontMetrics().height()
        row_height = max(self.list.sizeHintForRow(0), line) + 2 * self.list.spacing()
        self.list.setFixedHeight(row_height * self.list.count() + 4)
        self.meaning.setFixedHeight(_MEANING_IN_LINES * line)
        self.setFixedSize(width := _WIDTH_IN_LINES * line, self.heightForWidth(width))
        start = self._editor.selection()[0]
        word = self._editor.cursorRect(self._editor.cursor_over(start, start))
        place = self._editor.viewport().mapToGlobal(word.bottomLeft())
        screen = self._editor.screen().availableGeometry()
        if place.y() + self.height() > screen.bottom():
            place.setY(place.y() - word.height() - self.height())
        place.setX(min(place.x(), screen.right() - self.width()))
        self.move(place)

    def _show_meaning(self, number: int) -> None:
        if number >= 0:
            other = self.shown[number]
            self.meaning.setText(f"{other.word}: {other.definition}")
            self.list.setAccessibleDescription(self.meaning.text())

    def _apply(self) -> None:
        if self.found and self.shown:
            self.found = None  # some desktops both click and activate
            self.hide()
            changes = self.shown[self.list.currentRow()].changes
            self._editor.replace(changes)
            end = changes[-1][1] + sum(len(text) - (end - start) for start, end, text in changes)
            self._editor.setTextCursor(self._editor.cursor_over(end, end))
