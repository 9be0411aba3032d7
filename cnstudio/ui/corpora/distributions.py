"""How a corpus's own texts score."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cnstudio.metrics import Floats
from cnstudio.reference.norms import Norms
from cnstudio.reports import wording
from cnstudio.scoring.scores import RANKED, RARE_SHARE
from cnstudio.ui.widgets.controls import Choice, column, label, row
from cnstudio.ui.widgets.plots import ThemedPlot
from cnstudio.ui.widgets.theme import Theme, translucent

_TITLES = {
    name: wording.MEASURES[name].title if name in wording.MEASURES else "Perplexity"
    for name in RANKED
}
_USUAL_WORDS = 110


class _Histogram(ThemedPlot):
    def __init__(self) -> None:
        super().__init__("Histogram of the reference texts' scores")
        self.values: Floats = np.zeros(1)
        self.title = ""

    def draw(self, theme: Theme) -> None:
        self.setBackground(theme.page)
        self.title_axes(theme, self.title, "Reference texts")
        self.clear()
        counts, edges = np.histogram(self.values, round(np.sqrt(len(self.values))) + 2)
        fill = translucent(theme.accent, 0.55)
        self.addItem(
            pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=counts, brush=fill, pen=theme.page)
        )
        median = pg.mkPen(theme.text, style=Qt.PenStyle.DashLine)
        self.addItem(pg.InfiniteLine(float(np.median(self.values)), pen=median))


class DistributionsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.measure = Choice("Score")
        self.length = Choice("At a length of")
        self.summary = label(kind="muted", wrap=True)
        self.histogram = _Histogram()
        self._norms: Norms | None = None
        for choice in (self.measure, self.length):
            choice.box.activated.connect(self._draw)
        choices = row(self.measure, self.length, None)
        choices.setSpacing(14)
        layout = column(self, (0, 10, 0, 0), spacing=8)
        layout.addLayout(choices)
        layout.addWidget(self.histogram, 1)
        layout.addWidget(self.summary)

    def show_norms(self, norms: Norms) -> None:
        self._norms = norms
        # Those of an earlier method are not comparable with any score that a text gets today.
        outdated = () if RARE_SHARE in norms.measures else ("guarded_cn", "surprise_rank")
        offered = {title: name for name, title in _TITLES.items() if name not in outdated}
        self.measure.offer(offered, self.measure.value if self.measure.box.count() else "dsi")
        lengths = {wording.counted(words, "word"): words for words in norms.lengths}
        self.length.offer(lengths, norms.nearest_length(_USUAL_WORDS))
        self._draw()

    def _draw(self) -> None:
        if self._norms:
            values = self._norms.scores_near(self.measure.value, self.length.value)
            self.histogram.values, self.histogram.title = values, _TITLES[self.measure.value]
            self.histogram.redraw()
            low, median, high = np.percentile(values, [5, 50, 95])
            self.summary.setText(
                f"The openings of {wording.counted(len(values), 'document')}. The median (dashed) "
                f"is {median:.3g}, and nine in ten lie between {low:.3g} and {high:.3g}."
            )
