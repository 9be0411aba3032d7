"""Beside the draft: ways that a model would go on from the cursor, to take or to leave."""

import random
import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QListWidget, QSlider, QWidget

from cnstudio.errors import UserError
from cnstudio.reports import wording
from cnstudio.temperature.chart import sweep_chart
from cnstudio.temperature.curve import Curve
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.sweep import Sample, Sweep, draft_ending
from cnstudio.ui.models.setup import GeneratorSetup
from cnstudio.ui.temperature.controller import SweepController
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import action_button, button, column, label, one_shot, row
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.worker.messages import Priority

_IDEAS = 6
_TOKENS = 40
_STEPS_IN_A_DEGREE = 20
_USUAL_TEMPERATURE = 0.9
_REDRAW_MS = 500
_LINE_ENDS = re.compile(r"\s*[\r\n]\s*")
_NO_CURVE = "Run a sweep under Temperature, or follow your draft, to find the best temperature."


class IdeasTab(QWidget):
    def __init__(self, editor: Editor, live: LiveScores, sweeps: SweepController) -> None:
        super().__init__()
        self._editor, self._live, self._sweeps = editor, live, sweeps
        self.ideas: list[Sample] = []
        self._place = QTextCursor()
        self._best: float | None = None
        self._is_own_temperature = False
        self.setup = GeneratorSetup(sweeps.download)
        self.figure = ChartView("Scores against temperature", on_panel=True)
        self.note = label(kind="small", wrap=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(2, 2 * _STEPS_IN_A_DEGREE)
        self.temperature = label()
        self.best_button = button("Best", self._use_best)
        self.ask_button = button("Go on from the cursor", self.ask)
        self.insert_button = button("Insert", self._insert)
        self.list = QListWidget()
        self._slot = live.slot(Priority.AWAITED)
        self._slot.report_to(updated=self._add, done=self._show_ideas, failed=self._show_failure)
        self._later = one_shot(self, _REDRAW_MS, self._show_curve)
        self._lay_out()
        self.slider.valueChanged.connect(
            lambda: self.temperature.setText(f"τ = {self._chosen():.2f}")
        )
        self.slider.actionTriggered.connect(self._take_over)
        self.figure.chosen.connect(self._pick)
        self.list.itemActivated.connect(self._insert)
        sweeps.changed.connect(self._redraw_soon)
        live.measured.connect(self._redraw_soon)
        live.restarted.connect(self._clear)
        self._set_temperature(_USUAL_TEMPERATURE)
        self._clear()

    def ask(self) -> None:
        """Or, while it is at work, stop."""
        if self._slot.busy:
            self._slot.cancel()
            self._show_ideas()
            return
        end = self._editor.selection()[1]
        self._place = self._editor.cursor_over(end, end)
        self._place.setKeepPositionOnInsert(True)
        self._clear()
        try:
            draft, corpus = draft_ending(self._editor.text()[:end]), self._live.corpus.name
            sweep = Sweep(
                draft, self._sweeps.model, True, corpus, (self._chosen(),), _IDEAS, _TOKENS
            )
        except UserError:
            self.note.setText("Put the cursor after some text to go on from.")
            return
        self._slot.submit(RunSweep(replace(sweep, seed=random.getrandbits(31)), tidies=True))
        self._show_ideas()

    def showEvent(self, event: QShowEvent) -> None:
        self.setup.refresh()
        self._show_curve()

    def _chosen(self) -> float:
        return self.slider.value() / _STEPS_IN_A_DEGREE

    def _set_temperature(self, temperature: float) -> None:
        self.slider.setValue(round(temperature * _STEPS_IN_A_DEGREE))

    def _take_over(self) -> None:
        self._is_own_temperature = True
        self.figure.point_at(None)

    def _pick(self, number: int) -> None:
        self._take_over()
        self._set_temperature(self.figure.places[number])
        self.figure.point_at(number)

    def _use_best(self) -> None:
        self._is_own_temperature = False
        self.figure.point_at(None)
        self._show_curve()

    def _redraw_soon(self) -> None:
        if self.isVisible() and not self._later.isActive():
            self._later.start()

    def _show_curve(self) -> None:
        experiment = self._sweeps.experiment
        self.figure.setVisible(experiment is not None)
        self._best, note = None, _NO_CURVE
        if experiment:
            curve = Curve(experiment.samples.values())
            peak = curve.peak("guarded_cn")
            self._best = peak.temperature if peak.is_found else None
            only = {"guarded_cn": "Guarded CN against τ"}
            chart = sweep_chart([experiment], self._sweeps.draft_scores(), only)
            self.figure.show_chart(chart, list(curve.samples))
            note = self._sweeps.where_the_draft_falls(curve)
        self.note.setText(self._sweeps.problem or note)
        self.best_button.setEnabled(self._best is not None)
        if self._best is not None and not self._is_own_temperature:
            self._set_temperature(self._best)

    def _clear(self) -> None:
        self.ideas = []
        self._show_ideas()

    def _add(self, sample: Sample) -> None:
        self.ideas = sorted([*self.ideas, sample], key=lambda each: -(each.scores.guarded_cn or 0))
        self._show_ideas()

    def _show_ideas(self) -> None:
        self.list.clear()
        self.list.addItems(
            [
                f"{' '.join(each.text.split())}\n{wording.one_line(each.scores)}"
                for each in self.ideas
            ]
        )
        self.list.setCurrentRow(0)
        self.insert_button.setEnabled(bool(self.ideas))
        self.ask_button.setText("Stop writing" if self._slot.busy else "Go on from the cursor")

    def _show_failure(self, error: UserError) -> None:
        self._show_ideas()
        self.note.setText(str(error))

    def _insert(self) -> None:
        if not self.ideas:
            return
        editor, at = self._editor, self._editor.typed.index(self._place.position())
        text = _for_the_editor(self.ideas[self.list.currentRow()].text)
        # The model went on from the last word, whatever space the writer had typed after it.
        text = text.lstrip() if editor.text()[at - 1 : at].isspace() else text
        editor.replace([(at, at, text)])
        editor.setTextCursor(editor.cursor_over(at + len(text), at + len(text)))
        editor.setFocus()
        self._slot.cancel()
        self._clear()

    def _lay_out(self) -> None:
        self.slider.setAccessibleName("Temperature")
        self.list.setAccessibleName("Continuations, the highest guarded CN first")
        self.list.setWordWrap(True)
        self.list.setSpacing(4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.figure.setFixedHeight(7 * self.fontMetrics().height())
        layout = column(self, (0, 6, 0, 0), spacing=4)
        layout.add(self.setup, self.figure, row((self.note, 1), action_button(self._sweeps.follow)))
        layout.add(row(self.temperature, self.slider, self.best_button), (self.list, 1))
        layout.add(row(self.ask_button, self.insert_button, None))


def _for_the_editor(written: str) -> str:
    """Each line that the model began is a paragraph."""
    shown = "".join(each for each in written.rstrip() if each.isprintable() or each.isspace())
    return _LINE_ENDS.sub("\u2029", shown)
