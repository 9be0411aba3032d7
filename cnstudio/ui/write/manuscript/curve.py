"""The strip under a long text: its scores along its length, and how far the reading has got."""

from bisect import bisect_right

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.progress import TimeLeft
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import action_button, column, label, row
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.write.charts import ChartPoint, chapter_starts, outline_points, percentile_chart
from cnstudio.write.notes.results import Outline


class CurveStrip(QFrame):
    def __init__(self, editor: Editor, live: LiveScores) -> None:
        super().__init__()
        self.setObjectName("strip")
        self.outline: Outline | None = None
        self.points: list[ChartPoint] = []
        self.chart = ChartView("Scores along the text", lambda n: self.points[n].describe())
        self.chart.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chart.setFixedHeight(round(5.5 * self.fontMetrics().height()))
        self.status = label(kind="small")
        self.pause = QAction("Pause", self, checkable=True)
        self.pause.setToolTip("Score only the passage at the cursor")
        self._editor = editor
        self._live = live
        self._time_left = TimeLeft()
        self.reading = QWidget()  # a line of its own, as the chart's key may fill the one above
        self.reading.setLayout(row((self.status, 1), action_button(self.pause)))
        self.status.setMinimumWidth(1)
        column(self, (14, 6, 14, 2)).add(self.chart, self.reading)
        self.chart.chosen.connect(self._go_to)
        self.pause.toggled.connect(self._set_paused)
        live.restarted.connect(self._clear)
        live.outlined.connect(self._show_outline)
        live.moved.connect(self._follow_cursor)
        self.hide()

    def _clear(self) -> None:
        self.pause.setChecked(False)
        self._show_outline(None)

    def _show_outline(self, outline: Outline | None) -> None:
        self.outline = outline
        self.setVisible(outline is not None)
        if outline is None:
            return
        self.points = outline_points(outline, self._editor.text())
        chart = percentile_chart(self.points, chapter_starts(outline))
        self.chart.show_chart(chart, [each.place for each in self.points])
        is_reading = outline.progress.fraction < 1
        self.status.setText(self._time_left.summarise(outline.progress) if is_reading else "")
        self.reading.setVisible(is_reading or self.pause.isChecked())
        self._follow_cursor()

    def _set_paused(self, paused: bool) -> None:
        self._time_left = TimeLeft()
        self.pause.setText("Resume" if paused else "Pause")
        self.status.setText("Paused" if paused else "")
        self._live.read_on(not paused)

    def _follow_cursor(self) -> None:
        if self.outline:
            cursor = self._editor.selection()[0]
            after = bisect_right(self.outline.points, cursor, key=lambda point: point.start)
            self.chart.point_at(max(after - 1, 0))

    def _go_to(self, number: int) -> None:
        if self.outline:
            self._editor.go_to(self.outline.points[number].start)
            self._editor.setFocus()
            self.chart.point_at(number)
