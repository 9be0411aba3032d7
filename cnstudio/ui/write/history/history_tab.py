"""The draft's snapshots, and its scores over them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QWidget

from cnstudio.reports import wording
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import SummaryTable, button, column, label, one_shot, row
from cnstudio.ui.write.history.comparison import Comparison
from cnstudio.ui.write.history.versions import Version, Versions
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.write.charts import ChartPoint, percentile_chart
from cnstudio.write.notes.results import headline_percentiles

_REFRESH_MS = 400
_EMPTY = (
    "A snapshot is kept every ten minutes as you write, and before a large cut. "
    "Take one yourself before you try something bold."
)


class HistoryTab(QWidget):
    def __init__(self, versions: Versions, live: LiveScores, details: QAction) -> None:
        super().__init__()
        self._versions, self._details = versions, details
        self.points: list[ChartPoint] = []
        self.chart = ChartView(
            "Scores over the draft's history", lambda n: self.points[n].describe(), on_panel=True
        )
        self.chart.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chart.setMaximumHeight(round(6.5 * self.fontMetrics().height()))
        self.chart.setMinimumHeight(round(4.5 * self.fontMetrics().height()))
        self.table = SummaryTable("Versions", ["Version", *wording.SUMMARY_TITLES])
        self.table.wrap_names()
        self.table.setMinimumHeight(4 * self.fontMetrics().height())
        self.note = label(_EMPTY, "muted", wrap=True)
        self.name_button = button("", lambda: versions.name(self._chosen()))
        self.compare_button = button("Compare…", self.compare)
        self.restore_button = button("Restore", lambda: versions.restore(self._chosen()))
        layout = column(self, (0, 8, 0, 0), spacing=6)
        layout.add(self.note, (self.chart, 1), (self.table, 2))
        layout.add(row(self.name_button, None, self.compare_button, self.restore_button))

        self._later = one_shot(self, _REFRESH_MS, self._refresh)
        self.table.currentItemChanged.connect(self._follow_choice)
        self.table.itemActivated.connect(self.compare)
        self.chart.chosen.connect(lambda n: self.table.choose(len(versions.all) - 1 - n))
        versions.changed.connect(self._show_versions)
        live.restarted.connect(self._refresh)
        live.edited.connect(self._later.start)  # so that "Now" never shows an older text's scores
        live.measured.connect(self._later.start)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def compare(self) -> None:
        if len(self._versions.all) > 1:
            Comparison(self, self._versions, self.table.current_row() or 1, self._details).open()

    def _refresh(self) -> None:
        if self.isVisible():
            self._versions.refresh()

    def _chosen(self) -> Version:
        return self._versions.all[self.table.current_row() or 0]

    def _show_versions(self) -> None:
        versions = self._versions.all
        if len(versions) != self.table.topLevelItemCount():
            self.table.choose(0)  # the rows have moved under the choice
        self.table.show_rows([[v.titled("\n"), *wording.summary(v.scores)] for v in versions])
        steps = max(len(versions) - 1, 1)
        self.points = [_point(n / steps, each) for n, each in enumerate(reversed(versions))]
        self.chart.show_chart(percentile_chart(self.points), [each.place for each in self.points])
        self.chart.setVisible(len(versions) > 1)
        self.note.setVisible(len(versions) == 1)
        self._follow_choice()

    def _follow_choice(self) -> None:
        number = self.table.current_row() or 0
        self.chart.point_at(len(self._versions.all) - 1 - number)
        self.name_button.setText("Name it…" if number else "Take a snapshot…")
        self.restore_button.setEnabled(bool(number))
        self.compare_button.setEnabled(len(self._versions.all) > 1)


def _point(place: float, version: Version) -> ChartPoint:
    return ChartPoint(place, *headline_percentiles(version.scores), version.titled())
