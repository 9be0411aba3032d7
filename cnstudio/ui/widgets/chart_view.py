"""A chart on screen. A click, or an arrow key, chooses one of the places along it."""

from collections.abc import Callable, Sequence
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from cnstudio.reports.charts import Chart
from cnstudio.reports.document import Palette
from cnstudio.ui.widgets.controls import column, row, tooltip
from cnstudio.ui.widgets.plots import PanelItems, palette_of
from cnstudio.ui.widgets.theme import current_theme

_STEPS = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
_RESTYLING = (QEvent.Type.StyleChange, QEvent.Type.Show)


class ChartView(QWidget):
    chosen = Signal(int)  # of the places

    def __init__(
        self,
        name: str,
        describe: Callable[[int], Sequence[str]] | None = None,
        *,
        on_panel: bool = False,
    ) -> None:
        """`describe` gives the lines of a place's tooltip."""
        self.chart: Chart | None = None
        super().__init__()
        self.places: Sequence[float] = ()
        self._describe, self._on_panel = describe, on_panel
        self._current: int | None = None
        self._panels: list[tuple[PanelItems, pg.InfiniteLine]] = []
        self.key = QLabel(textFormat=Qt.TextFormat.RichText, indent=30)
        self.key.setMinimumWidth(1)
        self.key.setProperty("kind", "small")
        self.key.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.key_row = row((self.key, 1))
        self._column = column(self)
        self._column.addLayout(self.key_row)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_chart(self, chart: Chart, places: Sequence[float]) -> None:
        """Every chart of one view has the same panels."""
        self.chart, self.places = chart, places
        self._draw()

    def point_at(self, number: int | None) -> None:
        if self._describe and number is not None and number < len(self.places):
            self.setAccessibleDescription(" ".join(self._describe(number)))
        if number != self._current:
            self._current = number
            self._draw_pointer()

    def x_of(self, number: int, panel: int = 0) -> float:
        view = self._panels[panel][0].plot.getViewBox()
        return float(view.mapViewToScene(QPointF(self.places[number], 0)).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._nearest(event.position().x())) is not None:
            self.chosen.emit(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        number = 0 if self._current is None else self._current + _STEPS[event.key()]
        if 0 <= number < len(self.places):
            self.chosen.emit(number)
            self.setFocus()

    def event(self, event: QEvent) -> bool:
        if not self.chart:
            return super().event(event)
        if event.type() in _RESTYLING:
            self._draw()
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._draw_pointer()
        elif isinstance(event, QHelpEvent) and self._describe:
            if (number := self._nearest(event.pos().x())) is not None:
                QToolTip.showText(event.globalPos(), tooltip(*self._describe(number)), self)
            return True
        return super().event(event)

    def _nearest(self, x: float) -> int | None:
        panels, numbers = range(len(self._panels)), range(len(self.places))
        gaps = [(abs(self.x_of(n, panel) - x), n) for panel in panels for n in numbers]
        return min(gaps)[1] if gaps else None

    def _palette(self) -> Palette:
        return palette_of(current_theme(), on_panel=self._on_panel)

    def _draw(self) -> None:
        if not (self.chart and self.isVisible()):
            return
        if not self._panels:
            self._lay_out(self.chart)
        palette = self._palette()
        self._graphics.setBackground(palette.page)
        for (items, _), panel in zip(self._panels, self.chart.panels, strict=True):
            items.show(panel, palette)
        entries = (
            f'<span style="color: {getattr(palette, colour)}">{escape(text)}</span>'
            for text, colour in self.chart.key
        )
        gap = "&nbsp;" * 4 if self.chart.has_key_above else "<br>"
        self.key.setText(gap.join(entries))
        self._draw_pointer()

    def _draw_pointer(self) -> None:
        current = self._current or 0
        is_shown = current < len(self.places) and (self._current is not None or self.hasFocus())
        for _, pointer in self._panels:
            pointer.setVisible(is_shown)
            pointer.setPen(self._palette().muted, width=3 if self.hasFocus() else 1)
            pointer.setPos(self.places[current] if is_shown else 0)

    def _lay_out(self, chart: Chart) -> None:
        self._graphics = graphics = pg.GraphicsLayoutWidget()
        graphics.ci.setContentsMargins(0, 0, 0, 0)
        graphics.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        graphics.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        graphics.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for number in range(len(chart.panels)):
            plot = graphics.addPlot(*divmod(number, chart.columns), enableMenu=False)
            plot.addItem(pointer := pg.InfiniteLine())
            self._panels.append((PanelItems(plot), pointer))
        self._column.insertWidget(1 if chart.has_key_above else 0, graphics, 1)
        self.key.setVisible(bool(chart.key))
