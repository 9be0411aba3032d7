"""A corpus's topics, listed and on a map."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from cnstudio.corpora.browsing import Topic
from cnstudio.corpora.jobs import MapTopics
from cnstudio.ui.widgets.controls import SummaryTable, column, label, row, tooltip
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.lazy_page import LazyPage
from cnstudio.ui.widgets.plots import ThemedPlot
from cnstudio.ui.widgets.theme import Theme, translucent
from cnstudio.worker.messages import Priority

_KEY = "Each dot is a passage, and the chosen topic's are amber. Distances on the map are rough."


class _Map(ThemedPlot):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Map of the topics")
        self.topics: Sequence[Topic] = ()
        self.current: int | None = None
        self.hideAxis("left")
        self.hideAxis("bottom")

    def show_topics(self, topics: Sequence[Topic], current: int) -> None:
        self.topics, self.current = topics, current
        self.redraw()

    def draw(self, theme: Theme) -> None:
        self.setBackground(theme.page)
        self.clear()
        for number, topic in enumerate(self.topics):
            is_current = number == self.current
            dots = pg.ScatterPlotItem(
                pos=topic.points,
                data=topic.titles,
                size=6 if is_current else 4,
                pen=None,
                brush=translucent(theme.marker, 0.8)
                if is_current
                else translucent(theme.accent, 0.3),
                hoverable=True,
                tip=lambda x, y, data: tooltip(data),
            )
            dots.setZValue(is_current)
            dots.sigClicked.connect(lambda *_, number=number: self.picked.emit(number))
            name = pg.TextItem(
                str(number + 1), theme.text, anchor=(0.5, 0.5), fill=theme.page, border=theme.faded
            )
            name.setPos(*topic.centre)
            name.setZValue(2 + is_current)
            self.addItem(dots)
            self.addItem(name)


class TopicsTab(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.topics: Sequence[Topic] = ()
        self.map = LazyPage(_Map, self._connect)
        self.map.hide()  # until there are topics, as a plot is slow to build
        self.table = SummaryTable("Topics", ["Topic", "Share"])
        self.typical = label(wrap=True)
        self._slot = JobSlot(jobs, Priority.BRIEF)
        self._slot.done.connect(self._show_topics)
        self._slot.failed.connect(lambda error: self.typical.setText(str(error)))
        self.table.currentItemChanged.connect(self._show_current)
        listing, drawing = QWidget(), QWidget()
        left = column(listing, spacing=4)
        left.add((self.table, 1), label("Typical of the chosen topic", "section"), self.typical)
        column(drawing).add((self.map, 1), (None, 0), label(_KEY, "small", wrap=True))
        self.setLayout(row((listing, 4), (drawing, 5), margins=(0, 8, 0, 0), spacing=16))

    def show_corpus(self, name: str) -> None:
        self._show_topics([])
        self.typical.setText("Drawing the map…")
        self._slot.submit(MapTopics(name))

    def _connect(self, plot: _Map) -> None:
        plot.picked.connect(self.table.choose, Qt.ConnectionType.QueuedConnection)

    def _show_topics(self, topics: list[Topic]) -> None:
        self.topics = topics
        self.map.setVisible(bool(topics))
        self.table.blockSignals(True)
        self.table.show_rows(
            [
                [f"{number}  {each.keywords}", f"{each.share:.0%}"]
                for number, each in enumerate(topics, 1)
            ]
        )
        self.table.choose(0)
        self.table.blockSignals(False)
        self._show_current()

    def _show_current(self) -> None:
        if (number := self.table.current_row()) is not None and number < len(self.topics):
            self.map.content.show_topics(self.topics, number)
            self.typical.setText("\n".join(f"· {each}" for each in self.topics[number].typical))
