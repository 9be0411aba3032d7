"""The curves on screen. A click, or an arrow key, chooses a temperature."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from cnstudio.temperature.figure import Figure, Inks
from cnstudio.ui.widgets.theme import current_theme


class FigureView(QWidget):
    chosen = Signal(float)

    def __init__(self, *, on_panel: bool = False) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self._on_panel = on_panel
        self._drawn: tuple[object, QSvgRenderer] | None = None
        self.setAccessibleName("Scores against temperature")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_figure(self, figure: Figure | None) -> None:
        self.figure, self._drawn = figure, None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.figure:
            return
        theme = current_theme()
        if self._drawn is None or self._drawn[0] != (self.size(), theme):
            page = theme.panel if self._on_panel else theme.page
            inks = Inks(page, theme.line, theme.text, theme.muted, (theme.warm, theme.accent))
            svg = self.figure.svg(self.width(), self.height(), inks)
            self._drawn = (self.size(), theme), QSvgRenderer(svg.encode())
        with QPainter(self) as painter:
            self._drawn[1].render(painter)
            if self.hasFocus():
                painter.setPen(QColor(theme.line))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure and (found := self.figure.temperature_at(event.position().x())) is not None:
            self.chosen.emit(found)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        temperatures = list(self.figure.curves[0][1].samples) if self.figure else []
        if step is None or not (self.figure and temperatures):
            super().keyPressEvent(event)
            return
        chosen = self.figure.chosen
        place = temperatures.index(chosen) + step if chosen in temperatures else 0
        self.chosen.emit(temperatures[min(max(place, 0), len(temperatures) - 1)])
