"""One score on screen: its value, and its percentile in words and on a gauge."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from cnstudio.reports.wording import MEASURES, NO_SCORE, figure, rank
from cnstudio.ui.widgets.controls import Column, label, set_stale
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
    """The labels of one score, which its owner lays out as a headline or as a row."""

    def __init__(self, name: str, *, headline: bool = False) -> None:
        self.name = name
        self.stale = False
        self._measure = MEASURES[name]
        self._percentile: float | None = None
        self._suffix = " percentile" if headline else ""
        self.title = label(self._measure.title, "muted")
        self.value = label(NO_SCORE, "figure" if headline else "")
        self.rank = label(kind="" if headline else "muted")
        self.gauge = Gauge()
        self.widgets = (self.title, self.value, self.gauge, self.rank)
        for widget in self.widgets:
            widget.setToolTip(f"<p>{self._measure.meaning}</p>")  # markup, so that it wraps
        self.value.setAccessibleDescription(self._measure.meaning)
        self.gauge.setAccessibleName(f"Percentile of {self._measure.title}")

    def as_headline(self) -> QVBoxLayout:
        column = Column()
        column.setSpacing(1)
        column.add(*self.widgets)
        return column

    def as_row(self, grid: QGridLayout) -> None:
        row = grid.rowCount()
        for column, widget in enumerate(self.widgets):
            grid.addWidget(widget, row, column)
        for number in (self.value, self.rank):
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            number.setMinimumWidth(number.fontMetrics().horizontalAdvance("<0.001"))

    def set_visible(self, visible: bool) -> None:
        for widget in self.widgets:
            widget.setVisible(visible)

    def show(self, value: float | None, percentile: float | None) -> None:
        self._percentile = percentile
        self.value.setText(NO_SCORE if value is None else figure(value, self._measure.decimals))
        is_ranked = percentile is not None and value != 0
        self.rank.setText(rank(value, percentile) + (self._suffix if is_ranked else ""))
        self.set_stale(False)

    def set_stale(self, stale: bool) -> None:
        self.stale = stale
        set_stale(self.value, stale)
        set_stale(self.rank, stale)
        self.gauge.place(self._percentile, stale)
        note = ", out of date" if stale else ""
        self.value.setAccessibleName(f"{self._measure.title}: {self.value.text()}{note}")
