"""Percentiles of the two headline scores along a line: through a text, or through its versions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QToolTip, QWidget

from cnstudio.reports.wording import ordinal
from cnstudio.ui.widgets.controls import tooltip
from cnstudio.ui.widgets.theme import Theme, current_theme, translucent

_POINTS_PER_SMOOTHING = 50  # with more than this, the lines are moving averages


class Stop(NamedTuple):
    place: float  # from 0 to 1
    guarded_cn: float | None
    dsi: float | None
    makes_sense: bool = True
    name: str = ""


@dataclass(frozen=True)
class Plot:
    stops: Sequence[Stop] = ()
    dividers: Sequence[float] = ()

    def picture(self, size: QSize, scale: float, font: QFont, theme: Theme) -> QPixmap:
        picture = QPixmap(size * scale)
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            area = plot_area(size, painter.fontMetrics().height())
            self._draw_frame(painter, area, theme)
            self._draw_key(painter, area, theme)
            for name, pen in _pens(theme).items():
                self._draw_series(painter, area, name, pen)
        return picture

    def _draw_frame(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        painter.setPen(QColor(theme.line))
        for place in self.dividers:
            painter.drawLine(_point(area, place, 0), _point(area, place, 100))
        for level in (0, 50, 100):
            painter.setPen(QColor(theme.line))
            painter.drawLine(_point(area, 0, level), _point(area, 1, level))
            painter.setPen(QColor(theme.muted))
            box = QRectF(0, _point(area, 0, level).y() - 10, area.left() - 6, 20)
            painter.drawText(
                box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(level)
            )
        for stop in self.stops:
            if not stop.makes_sense:
                painter.drawText(_point(area, stop.place, 0) + QPointF(-4, -2), "×")

    def _draw_key(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        metrics, left = painter.fontMetrics(), area.left()
        key: list[tuple[str, QPen | None]] = [
            *zip(("Guarded CN", "DSI"), _pens(theme).values(), strict=True),
            ("percentiles", None),
        ]
        if not all(stop.makes_sense for stop in self.stops):
            key.append(("× no sense", None))
        for title, pen in key:
            if pen:
                painter.setPen(pen)
                middle = metrics.height() / 2
                painter.drawLine(QPointF(left, middle), QPointF(left + 16, middle))
                left += 21
            painter.setPen(QColor(theme.muted))
            painter.drawText(QPointF(left, metrics.ascent()), title)
            left += metrics.horizontalAdvance(title) + 14

    def _draw_series(self, painter: QPainter, area: QRectF, name: str, pen: QPen) -> None:
        reach = len(self.stops) // _POINTS_PER_SMOOTHING
        for is_known, run in groupby(self.stops, lambda stop: getattr(stop, name) is not None):
            if not is_known:
                continue
            places, values = zip(*((stop.place, getattr(stop, name)) for stop in run), strict=True)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(pen.color().name(), 0.3 if reach else 1))
            radius = 1.2 if reach else 2.2
            line = []
            for number, (place, value) in enumerate(zip(places, values, strict=True)):
                painter.drawEllipse(_point(area, place, value), radius, radius)
                near = values[max(number - reach, 0) : number + reach + 1]
                line.append(_point(area, place, sum(near) / len(near)))
            painter.setPen(pen)
            painter.drawPolyline(line)


def plot_area(size: QSize, line: int) -> QRectF:
    return QRectF(0, 0, size.width(), size.height()).adjusted(2 * line, 1.6 * line, -6, -line / 2)


def _pens(theme: Theme) -> dict[str, QPen]:
    return {
        "guarded_cn": QPen(QColor(theme.warm), 1.8),
        "dsi": QPen(QColor(theme.accent), 1.5, Qt.PenStyle.DashLine),
    }


def _point(area: QRectF, place: float, percentile: float) -> QPointF:
    return QPointF(
        area.left() + place * area.width(), area.bottom() - percentile / 100 * area.height()
    )


class Chart(QWidget):
    """A click, or an arrow key, chooses a stop."""

    chosen = Signal(int)

    def __init__(self, name: str, height_in_lines: float) -> None:
        super().__init__()
        self.plot = Plot()
        self._current: int | None = None
        self._picture: tuple[object, QPixmap] | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(round(height_in_lines * self.fontMetrics().height()))
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        self.setFont(font)

    def show_plot(self, plot: Plot) -> None:
        if plot != self.plot:
            self.plot, self._picture = plot, None
            self.update()

    def point_at(self, number: int | None) -> None:
        if number != self._current:
            self._current = number
            self.setAccessibleDescription(" ".join(self._describe(number)))
            self.update()

    def x_of(self, number: int) -> float:
        return _point(self._area(), self.plot.stops[number].place, 0).x()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, scale = current_theme(), self.devicePixelRatioF()
        if self._picture is None or self._picture[0] != (self.size(), scale, theme):
            picture = self.plot.picture(self.size(), scale, self.font(), theme)
            self._picture = (self.size(), scale, theme), picture
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture[1])
            if self._current is not None and self._current < len(self.plot.stops):
                painter.setPen(QPen(QColor(theme.text), 3 if self.hasFocus() else 1))
                x, area = self.x_of(self._current), self._area()
                painter.drawLine(QPointF(x, area.top() - 3), QPointF(x, area.bottom() + 3))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._nearest(event.position().x())) is not None:
            self.chosen.emit(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if step is None:
            super().keyPressEvent(event)
        elif 0 <= (number := (self._current or 0) + step) < len(self.plot.stops):
            self.chosen.emit(number)
            self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.plot.stops:
            lines = self._describe(self._nearest(event.pos().x()))
            QToolTip.showText(event.globalPos(), tooltip(*lines), self)
            return True
        return super().event(event)

    def _area(self) -> QRectF:
        return plot_area(self.size(), self.fontMetrics().height())

    def _nearest(self, x: float) -> int | None:
        numbers = range(len(self.plot.stops))
        return min(numbers, key=lambda number: abs(self.x_of(number) - x), default=None)

    def _describe(self, number: int | None) -> list[str]:
        if number is None or number >= len(self.plot.stops):
            return []
        stop = self.plot.stops[number]
        if stop.guarded_cn is None or stop.dsi is None:
            scores = "No scores" if stop.makes_sense else "Does not read as meaningful English"
        else:
            scores = f"Guarded CN {ordinal(stop.guarded_cn)}, DSI {ordinal(stop.dsi)}"
        return [line for line in (stop.name, scores) if line]
