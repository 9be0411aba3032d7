"""Beside the draft: sentences that could come after the cursor, to take or to leave."""

import random
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent, QTextCursor
from PySide6.QtWidgets import QListWidget, QSlider, QWidget

from cnstudio.errors import UserError
from cnstudio.inference.installed import generators
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.temperature.ideas.insertion import as_inserted
from cnstudio.temperature.ideas.results import Ideas
from cnstudio.temperature.jobs import USUAL_FOR_IDEAS, FindIdeas
from cnstudio.temperature.sweep import draft_ending
from cnstudio.ui.models.setup import GeneratorSetup
from cnstudio.ui.temperature.controller import SweepController
from cnstudio.ui.temperature.curve_box import CurveBox
from cnstudio.ui.widgets.controls import Choice, button, column, label, row
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.worker.messages import Priority

_STEPS_IN_A_DEGREE = 20
_WRITER = "ideas model"
_ASK = "Go on from the cursor"
_INVITATION = "Ask for sentences that could come next. Nothing is inserted until you choose one."


class IdeasTab(QWidget):
    def __init__(
        self, editor: Editor, live: LiveScores, sweeps: SweepController, details: QAction
    ) -> None:
        super().__init__()
        self._editor = editor
        self.ideas: list[str] = []
        self._place = QTextCursor()
        self.setup = GeneratorSetup(sweeps.download)
        self.ask_button = button(_ASK, self.ask)
        self.insert_button = button("Insert", self._insert)
        self.note = label(kind="muted", wrap=True)
        self.list = QListWidget()
        self.writer = Choice("Model")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(2, 2 * _STEPS_IN_A_DEGREE)
        self.temperature = label(kind="small")
        self.curve = CurveBox(live, sweeps)
        self.slot = live.slot(Priority.AWAITED)
        self.slot.report_to(done=self._show_ideas, failed=lambda error: self._show(str(error)))
        self._lay_out(details)
        self.slider.valueChanged.connect(self._show_temperature)
        self.slider.actionTriggered.connect(lambda: self.curve.figure.point_at(None))
        self.curve.chosen.connect(self._set_temperature)
        self.writer.box.activated.connect(self._choose_writer)
        self.list.itemActivated.connect(self._insert)
        live.restarted.connect(lambda: self._show(_INVITATION))
        self._set_temperature(USUAL_FOR_IDEAS)
        self._show(_INVITATION)

    def ask(self) -> None:
        """Or, while it is at work, stop."""
        if self.slot.busy:
            self.slot.cancel()
            self._show(_INVITATION)
            return
        end = self._editor.selection()[1]
        self._place = self._editor.cursor_over(end, end)
        self._place.setKeepPositionOnInsert(True)
        if not (draft := draft_ending(self._editor.text()[:end])):
            self._show("Write something first, and put the cursor where you would like to go on.")
            return
        seed = random.getrandbits(31)
        self.slot.submit(FindIdeas(draft, self.writer.value, self._chosen(), seed))
        self._show("Writing…")

    def showEvent(self, event: QShowEvent) -> None:
        with suppress(UserError):  # the Models screen says what is wrong
            self.writer.offer({model.title: model.identity for model in generators()})
            self.writer.choose(read_setting(_WRITER))
        self.setup.offer(self.writer.value)

    def _choose_writer(self) -> None:
        self.setup.offer(self.writer.value)
        with suppress(UserError):  # the choice still holds while the tab is shown
            write_setting(_WRITER, self.writer.value)

    def _chosen(self) -> float:
        return self.slider.value() / _STEPS_IN_A_DEGREE

    def _set_temperature(self, temperature: float) -> None:
        self.slider.setValue(round(temperature * _STEPS_IN_A_DEGREE))

    def _show_temperature(self) -> None:
        self.temperature.setText(f"Temperature {self._chosen():.2f}")

    def _show_ideas(self, found: Ideas) -> None:
        said = []
        if found.expected:
            said.append(
                "The most predictable way to go on, which you may want to avoid: "
                f"{_one_line(found.expected)}"
            )
        if not found.sentences:
            said.append(
                "None of the model's other sentences was usable. Try again, or move the slider "
                "towards Bolder."
            )
        self._show("\n".join(said), found.sentences)

    def _show(self, note: str, ideas: list[str] | None = None) -> None:
        self.ideas = ideas or []
        self.note.setText(note)
        self.list.clear()
        self.list.addItems([_one_line(each) for each in self.ideas])
        self.list.setCurrentRow(0)
        self.list.setVisible(bool(self.ideas))
        self.insert_button.setEnabled(bool(self.ideas))
        self.ask_button.setText("Stop writing" if self.slot.busy else _ASK)

    def _insert(self) -> None:
        if not self.ideas:
            return
        editor, at = self._editor, self._editor.typed.index(self._place.position())
        typed = editor.text()
        text = as_inserted(self.ideas[self.list.currentRow()], typed[:at], typed[at:])
        editor.replace([(at, at, text)])
        editor.setTextCursor(editor.cursor_over(at + len(text), at + len(text)))
        editor.setFocus()
        self._show(_INVITATION)

    def _lay_out(self, details: QAction) -> None:
        self.slider.setAccessibleName("Temperature, from safer to bolder")
        self.list.setAccessibleName("Sentences that could come next, the best first")
        self.writer.box.setMaximumWidth(13 * self.fontMetrics().height())
        self.list.setWordWrap(True)
        self.list.setSpacing(4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        for detail in (self.temperature, self.curve):
            details.toggled.connect(detail.setVisible)
            if not details.isChecked():
                detail.hide()
        layout = column(self, (0, 6, 0, 0), spacing=6)
        layout.add(self.setup, row(self.ask_button, self.insert_button, None))
        layout.add((self.list, 100), self.note, None)
        layout.add(row(label("Safer", "muted"), self.slider, label("Bolder", "muted")))
        layout.add(row(self.writer, None))
        layout.add(self.temperature, self.curve)


def _one_line(written: str) -> str:
    return " ".join(written.split())
