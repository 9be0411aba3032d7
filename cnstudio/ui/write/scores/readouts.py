"""One score on screen: its value, and its percentile in words and on a gauge."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from cnstudio.reports.wording import HEADLINES, MEASURES, NO_SCORE, figure, ordinal, rank
from cnstudio.ui.widgets.controls import Column, label, set_stale, tooltip
from cnstudio.ui.widgets.theme import current_theme


class Gauge(QWidget):
    """A dot on a line, with a tick at the median. The dot is hollow while it is stale."""

    def __init__(self) -> None:
        super().__init__()
        self._percentile: float | None = None
        self._stale = False
        self.setMinimumSize(48, 12)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def place(self, percentile: float | None, stale: bool) -> None:
        if (percentile, stale) != (self._percentile, self._stale):
            self._percentile, self._stale = percentile, stale
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        radius, middle = 4.0, self.height() / 2

        def point(percentile: float, rise: float = 0) -> QPointF:
            span = self.width() - 2 * (radius + 1)
            return QPointF(radius + 1 + span * percentile / 100, middle + rise)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.line), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(point(0), point(100))
            painter.drawLine(point(50, -3), point(50, 3))
            if self._percentile is not None:
                painter.setPen(QPen(QColor(theme.faded if self._stale else theme.accent), 1.5))
                painter.setBrush(QColor(theme.panel if self._stale else theme.accent))
                painter.drawEllipse(point(self._percentile), radius, radius)


class Readout:
    """The labels of one score, as a row: its name, its value and its percentile."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.stale = False
        self._measure = MEASURES[name]
        self._percentile: float | None = None
        self.title = label(self._measure.title, "muted")
        self.value = label(NO_SCORE)
        self.rank = label(kind="muted")
        self.gauge = Gauge()
        self.widgets = (self.title, self.value, self.gauge, self.rank)
        for widget in self.widgets:
            widget.setToolTip(tooltip(self._measure.meaning))
        self.value.setAccessibleDescription(self._measure.meaning)
        self.gauge.setAccessibleName(f"Percentile of {self._measure.title}")

    def as_row(self, grid: QGridLayout) -> None:
        row = grid.rowCount()
        for column, widget in enumerate(self.widgets):
            grid.addWidget(widget, row, column)
        for number in (self.value, self.rank):
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            number.setMinimumWidth(number.fontMetrics().horizontalAdvance("<0.001"))

    def show(self, value: float | None, percentile: float | None) -> None:
        self._percentile = percentile
        for shown, text in zip((self.value, self.rank), self._texts(value), strict=True):
            shown.setText(text)
        self.set_stale(False)

    def set_stale(self, stale: bool) -> None:
        self.stale = stale
        set_stale(self.value, stale)
        set_stale(self.rank, stale)
        self.gauge.place(self._percentile, stale)
        note = ", out of date" if stale else ""
        self.value.setAccessibleName(f"{self.title.text()}: {self.value.text()}{note}")

    def _texts(self, value: float | None) -> tuple[str, str]:
        shown = NO_SCORE if value is None else figure(value, self._measure.decimals)
        return shown, rank(value, self._percentile)


class Headline(Readout):
    """In a writer's words, and with the percentile where the value would be."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.title.setText(HEADLINES[name])
        self.value.setProperty("kind", "figure")
        self.rank.setProperty("kind", "small")

    def as_column(self) -> QVBoxLayout:
        column = Column()
        column.setSpacing(1)
        column.add(*self.widgets)
        return column

    def _texts(self, value: float | None) -> tuple[str, str]:
        if self._percentile is None:
            return NO_SCORE, self._measure.title
        return ordinal(self._percentile), f"percentile · {self._measure.title}"
