"""The experiment in hand as one small curve, with the draft's place on it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cnstudio.temperature.chart import small_chart
from cnstudio.temperature.curve import Curve
from cnstudio.ui.temperature.controller import SweepController
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import action_button, column, label, one_shot, row
from cnstudio.ui.write.scores.live_scores import LiveScores

_REDRAW_MS = 500
_NO_CURVE = "To see a curve here, run an experiment under Temperature, or choose Follow my draft."


class CurveBox(QWidget):
    chosen = Signal(float)  # a temperature

    def __init__(self, live: LiveScores, sweeps: SweepController) -> None:
        super().__init__()
        self._sweeps = sweeps
        self.figure = ChartView("Guarded CN against temperature", on_panel=True)
        self.figure.setFixedHeight(7 * self.fontMetrics().height())
        self.note = label(kind="small", wrap=True)
        self._later = one_shot(self, _REDRAW_MS, self._draw)
        self.figure.chosen.connect(self._pick)
        sweeps.changed.connect(self._redraw_soon)
        live.measured.connect(self._redraw_soon)
        column(self, spacing=4).add(self.figure, row((self.note, 1), action_button(sweeps.follow)))

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _pick(self, number: int) -> None:
        self.figure.point_at(number)
        self.chosen.emit(self.figure.places[number])

    def _redraw_soon(self) -> None:
        if self.isVisible():
            self._later.start_if_idle()

    def _draw(self) -> None:
        experiment, note = self._sweeps.experiment, _NO_CURVE
        self.figure.setVisible(experiment is not None)
        if experiment:
            curve = Curve(experiment.samples.values())
            chart = small_chart(experiment, self._sweeps.draft_scores())
            self.figure.show_chart(chart, list(curve.samples))
            note = self._sweeps.where_the_draft_falls(curve)
        self.note.setText(self._sweeps.problem or note)
