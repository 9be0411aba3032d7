"""The surprise-coherence plane of the CN paper's Figure 1."""

from collections import deque
from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap

from cnstudio.metrics import cn
from cnstudio.reference.norms import Norms
from cnstudio.scoring.scores import Scores
from cnstudio.ui.widgets.plots import ThemedPlot
from cnstudio.ui.widgets.theme import Theme, translucent

_TRAIL_POINTS = 20
_CLOUD_POINTS = 400
_DEFAULT_WORDS = 100
# Contours of CN. Guarded CN's pass through its reference quartiles, and the verdict changes at
# the middle one. Published CN is 0 for most texts, so its contours come from higher up.
_GUARDED_CONTOURS = (25, 50, 75)
_PUBLISHED_CONTOURS = (80, 90, 97)


class Plane(ThemedPlot):
    picked = Signal(int)  # a text of the batch

    def __init__(self, norms: Norms, theme: Theme | None = None) -> None:
        """Without a theme, it follows the app's."""
        super().__init__("Surprise-coherence plane")
        self._norms = norms
        self._theme = theme
        self._published = False
        self._stale = False
        self._current: Scores | None = None
        self._is_draft = True
        self._history: deque[Scores] = deque(maxlen=_TRAIL_POINTS)
        self._backdrop: tuple[object, ...] = ()
        self._batch: Mapping[int, Scores] = {}

        self.cloud = pg.ScatterPlotItem(size=3.5, pen=None)
        self.contours = [pg.PlotCurveItem(antialias=True) for _ in _GUARDED_CONTOURS]
        self.trail = pg.PlotCurveItem(antialias=True)
        self.marker = pg.ScatterPlotItem(size=12)
        self.batch = pg.ScatterPlotItem(size=7, symbol="d", pen=None)
        self.batch.sigClicked.connect(lambda _, points: self.picked.emit(points[0].data()))
        self._corners = (
            pg.TextItem("conventional", anchor=(0, 1)),
            pg.TextItem("creative", anchor=(1, 0)),
        )
        for item in (
            self.cloud,
            *self.contours,
            *self._corners,
            self.batch,
            self.trail,
            self.marker,
        ):
            self.addItem(item)
        self.redraw()

    def show_scores(self, scores: Scores, *, is_draft: bool) -> None:
        """Only the whole draft leaves a trail, which waits while a part of it is shown."""
        self._current = scores if scores.guarded_cn is not None else None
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
        self._norms, self._backdrop = norms, ()
        self.forget()

    def forget(self) -> None:
        self._current = None
        self._history.clear()
        self.redraw()

    def set_stale(self) -> None:
        self._stale = True
        self.redraw()

    def use_published_surprise(self, published: bool) -> None:
        self._published = published
        self.redraw()

    def picture(self, size: QSize) -> QPixmap:
        """At twice the size, for print."""
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.resize(size)
        self.setBackground("white")
        self.show()
        self.grab()  # pyqtgraph lays itself out as it paints
        picture = QPixmap(size * 2)
        picture.setDevicePixelRatio(2)
        picture.fill(Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.render(painter, QRectF(0, 0, size.width(), size.height()))
        self.hide()
        return picture

    def draw(self, theme: Theme) -> None:
        theme = self._theme or theme
        surprise = "surprise" if self._published else "surprise_rank"
        words = (self._current.words if self._current else None) or _DEFAULT_WORDS
        shown = list(self._history if self._is_draft else filter(None, [self._current]))
        xs = [getattr(scores, surprise) for scores in shown]
        ys = [cn.squash(scores.coherence or 0) for scores in shown]
        highest = cn.squash(float(self._norms.quantiles("coherence", self._norms.longest)[-3]))
        batch_ys = [cn.squash(scores.coherence or 0) for scores in self._batch.values()]
        top = max([highest, *ys, *batch_ys]) * 1.12
        self.batch.setData(
            [getattr(scores, surprise) for scores in self._batch.values()],
            batch_ys,
            data=list(self._batch),
            brush=translucent(theme.text, 0.55),
        )

        backdrop = (theme, surprise, self._norms.nearest_length(words), top)
        if backdrop != self._backdrop:
            self._backdrop = backdrop
            self._draw_backdrop(theme, surprise, words, top)
        self._draw_contours(theme, words)

        colour = QColor(theme.faded if self._stale else theme.warm)
        self.marker.setData(
            xs[-1:],
            ys[-1:],
            brush=theme.panel if self._stale else colour,
            pen=pg.mkPen(colour if self._stale else theme.panel, width=1.5),
        )
        colour.setAlphaF(0.55)
        self.trail.setData(np.array(xs), np.array(ys), pen=pg.mkPen(colour, width=1.4))
        where = f"surprise {xs[-1]:.2f}, coherence {ys[-1]:.3f}" if xs else "not yet placed"
        self.setAccessibleDescription(f"This text: {where}")

    def _draw_backdrop(self, theme: Theme, surprise: str, words: int, top: float) -> None:
        self.setBackground(theme.panel)
        self.setRange(xRange=(-0.03, 1.03), yRange=(0, top), padding=0)
        across = "Published surprise S" if self._published else "Surprise rank"
        self.title_axes(theme, across, "Likeness to corpus σ(Δ)")
        ticks = {
            "bottom": np.linspace(0, 1, 3),
            "left": np.arange(0, top, 0.05 if top < 0.3 else 0.1 if top < 0.6 else 0.2),
        }
        for side, places in ticks.items():
            self.getAxis(side).setTicks([[(tick, f"{tick:.2g}") for tick in places]])
        for corner, place in zip(self._corners, [(-0.02, 0), (1.03, top)], strict=True):
            corner.setColor(theme.muted)
            corner.setPos(*place)
            corner.setVisible(not self._published)  # the verdict does not rest on S
        dots = QColor(theme.accent)
        dots.setAlphaF(0.28)
        coherence = self._norms.scores_near("coherence", words)
        # Spread evenly through the corpus, which is stored source by source.
        chosen = np.unique(np.linspace(0, len(coherence) - 1, _CLOUD_POINTS).astype(int))
        self.cloud.setData(
            self._norms.scores_near(surprise, words)[chosen],
            [cn.squash(value) for value in coherence[chosen]],
            brush=dots,
        )

    def _draw_contours(self, theme: Theme, words: int) -> None:
        reference = self._norms.quantiles("cn" if self._published else "guarded_cn", words)
        levels = np.percentile(
            reference, _PUBLISHED_CONTOURS if self._published else _GUARDED_CONTOURS
        )
        xs = np.geomspace(0.005, 1, 60)
        for index, (curve, level) in enumerate(zip(self.contours, levels, strict=True)):
            if index == 1 and not self._published:
                pen = pg.mkPen(theme.muted)
            else:
                pen = pg.mkPen(theme.faded, style=Qt.PenStyle.DashLine)
            curve.setData(xs, level / xs, pen=pen)
