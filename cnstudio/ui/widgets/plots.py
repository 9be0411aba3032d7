"""Plots on screen. They follow the theme, and stay where they are put."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontMetrics, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy

from cnstudio.reports.charts import Panel, Series
from cnstudio.reports.document import Palette
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.theme import Theme, current_theme, translucent

_LINES = {
    "": Qt.PenStyle.NoPen,
    "-": Qt.PenStyle.SolidLine,
    "--": Qt.PenStyle.DashLine,
    ":": Qt.PenStyle.DotLine,
}


def palette_of(theme: Theme, *, on_panel: bool = False) -> Palette:
    page = theme.panel if on_panel else theme.page
    colours = (theme.text, theme.muted, theme.accent, theme.warm, theme.line, theme.faded)
    return Palette(page, *colours, theme.marker)


class ThemedPlot(pg.PlotWidget):  # type: ignore[misc]
    """Subclasses draw in `draw`. It is called again for a new theme, and only while in view."""

    def __init__(self, name: str) -> None:
        self._drawn_in: Theme | None = None
        self._is_due = False
        super().__init__(background=None, enableMenu=False)
        self._soon = one_shot(self, 0, self._draw_if_due)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(120)
        self.setMouseEnabled(False, False)
        self.hideButtons()

    def draw(self, theme: Theme) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        """Once, however many changes one event brings."""
        self._is_due = True
        self._soon.start_if_idle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._soon.start_if_idle()

    def _draw_if_due(self) -> None:
        if self._is_due and self.isVisible():
            self._is_due, self._drawn_in = False, current_theme()
            self.draw(self._drawn_in)

    def title_axes(self, theme: Theme, bottom: str, left: str) -> None:
        """The titles are markup, and so never a user's text."""
        for side, title in (("bottom", bottom), ("left", left)):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title, color=theme.muted)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        is_restyled = event.type() == QEvent.Type.StyleChange
        if is_restyled and self._drawn_in not in (None, current_theme()):
            self.redraw()


class PanelItems:
    """A chart's panel in a plot. It redraws only what has changed, as that may be at every key."""

    def __init__(self, plot: pg.PlotItem) -> None:
        self.plot = plot
        self._series: list[tuple[pg.PlotDataItem, object]] = []
        self._frame: object = None
        self._corners = pg.TextItem(anchor=(0, 1)), pg.TextItem(anchor=(1, 0))
        for corner in self._corners:
            plot.addItem(corner)
        plot.hideButtons()

    def show(self, panel: Panel, palette: Palette) -> None:
        frame = panel.across, panel.up, panel.title, panel.corners, palette
        if frame != self._frame:
            self._frame = frame
            self._draw_frame(panel, palette)
        while len(self._series) > len(panel.series):
            self.plot.removeItem(self._series.pop()[0])
        while len(self._series) < len(panel.series):
            self._series.append((self.plot.plot(), None))
        for number, series in enumerate(panel.series):
            item, drawn = self._series[number]
            if drawn != (series, palette):
                self._series[number] = item, (series, palette)
                _draw_series(item, series, palette)

    def _draw_frame(self, panel: Panel, palette: Palette) -> None:
        font = QApplication.font()
        height = QFontMetrics(font).height()
        if panel.title:
            size = f"{font.pointSize()}pt"
            self.plot.setTitle(panel.title, color=palette.text, size=size, bold=True)
            self.plot.layout.setRowFixedHeight(0, 1.2 * height)
        if not panel.up.title:
            font.setPointSizeF(font.pointSizeF() * 0.88)
        self.plot.setRange(xRange=panel.across.limits, yRange=panel.up.limits, padding=0)
        for edge, axis in (("bottom", panel.across), ("left", panel.up)):
            item = self.plot.getAxis(edge)
            item.setPen(palette.line if axis.title else None)
            item.setTextPen(palette.muted)
            item.setStyle(tickFont=font, hideOverlappingLabels=False)
            item.enableAutoSIPrefix(False)
            item.setLabel(axis.title or None, color=palette.muted)
            item.setTicks([[(tick, f"{tick:g}") for tick in axis.ticks]])
            self.plot.showAxis(edge, bool(axis.ticks))
        ends = zip(panel.across.limits, panel.up.limits, strict=True)
        for corner, text, place in zip(self._corners, panel.corners, ends, strict=True):
            corner.setText(text, palette.muted)
            corner.setPos(*place)


def _draw_series(item: pg.PlotDataItem, series: Series, palette: Palette) -> None:
    colour = translucent(getattr(palette, series.colour), series.opacity)
    item.setData(
        list(series.xs),
        list(series.ys),
        pen=pg.mkPen(colour, width=series.width, style=_LINES[series.line]),
        symbol={"": None, "v": "t"}.get(series.marker, series.marker),
        symbolSize=series.size,
        symbolBrush=colour,
        symbolPen=None,
        fillLevel="enclosed" if series.is_filled else None,
        fillBrush=colour,
        connect="finite",
        antialias=True,
    )
