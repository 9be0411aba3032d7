"""The surprise-coherence plane, with a draft and its trail or a batch of texts."""

from collections import deque
from collections.abc import Mapping

import pyqtgraph as pg
from PySide6.QtCore import Signal

from cnstudio.reference.norms import Norms
from cnstudio.reports.plane import describe_place, places, plane
from cnstudio.scoring.scores import RARE_SHARE, Scores
from cnstudio.ui.widgets.plots import PanelItems, ThemedPlot, palette_of
from cnstudio.ui.widgets.theme import Theme, translucent

_TRAIL_POINTS = 20
_DEFAULT_WORDS = 100


class Plane(ThemedPlot):
    picked = Signal(int)  # a text of the batch

    def __init__(self, norms: Norms) -> None:
        super().__init__("Surprise-coherence plane")
        self._norms = norms
        self._published = False
        self._is_plain = False
        self._stale = False
        self._current: Scores | None = None
        self._is_draft = True
        self._history: deque[Scores] = deque(maxlen=_TRAIL_POINTS)
        self._batch: Mapping[int, Scores] = {}

        self.backdrop = PanelItems(self.getPlotItem())
        self.trail = pg.PlotCurveItem(antialias=True)
        self.marker = pg.ScatterPlotItem(size=12)
        self.batch = pg.ScatterPlotItem(size=7, symbol="d", pen=None)
        self.batch.sigClicked.connect(lambda _, points: self.picked.emit(points[0].data()))
        for item in (self.batch, self.trail, self.marker):
            self.addItem(item)
            item.setZValue(1)
        self.redraw()

    def show_scores(self, scores: Scores, *, is_draft: bool) -> None:
        """Only the whole draft leaves a trail, which waits while a part of it is shown."""
        self._current = scores if scores.cn is not None else None
        self._stale, self._is_draft = False, is_draft
        if is_draft and self._current:
            # A point for each word, not for each letter of it.
            if self._history and self._history[-1].words == scores.words:
                self._history.pop()
            self._history.append(scores)
        elif is_draft:
            self._history.clear()
        self.redraw()

    def show_batch(self, batch: Mapping[int, Scores]) -> None:
        self._batch = batch
        self.redraw()

    def set_norms(self, norms: Norms) -> None:
        self._norms = norms
        self.forget()

    def forget(self) -> None:
        self._current = None
        self._history.clear()
        self.redraw()

    def set_stale(self) -> None:
        if not self._stale:
            self._stale = True
            self.redraw()

    def use_published_surprise(self, published: bool) -> None:
        self._published = published
        self.redraw()

    def use_plain_words(self, is_plain: bool) -> None:
        self._is_plain = is_plain
        self.redraw()

    def draw(self, theme: Theme) -> None:
        # A corpus with the norms of an earlier method gives no surprise rank.
        published = self._published or RARE_SHARE not in self._norms.measures
        shown = list(self._history if self._is_draft else filter(None, [self._current]))
        xs, ys = places(shown, published=published)
        batch_xs, batch_ys = places(self._batch.values(), published=published)
        words = (self._current.words if self._current else None) or _DEFAULT_WORDS
        highest = max([*ys, *batch_ys], default=0)
        panel = plane(self._norms, words, highest, published=published, is_plain=self._is_plain)
        self.setBackground(theme.panel)
        self.backdrop.show(panel, palette_of(theme))
        self.batch.setData(
            batch_xs, batch_ys, data=list(self._batch), brush=translucent(theme.text, 0.55)
        )
        colour = theme.faded if self._stale else theme.warm
        fill, edge = (theme.panel, colour) if self._stale else (colour, theme.panel)
        self.marker.setData(xs[-1:], ys[-1:], brush=fill, pen=pg.mkPen(edge, width=1.5))
        self.trail.setData(xs, ys, pen=pg.mkPen(translucent(colour, 0.55), width=1.4))
        self.setAccessibleDescription(
            describe_place(shown[-1], published=published) if shown else "This text: not yet placed"
        )
