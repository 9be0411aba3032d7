"""One text's CN against each period of a corpus."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from cnstudio.corpora.browsing import Period
from cnstudio.corpora.jobs import FollowOverTime
from cnstudio.corpora.listing import Summary
from cnstudio.errors import UserError
from cnstudio.ui.widgets.controls import button, column, label, row
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.plots import ThemedPlot
from cnstudio.ui.widgets.theme import Theme
from cnstudio.worker.messages import Priority

_HOW = "Paste a text to see how its CN changes as the field moves."
_NO_DATES = "This needs a corpus that was built with a date column."
_KEY = (
    "Solid with dots: likeness to each period, Δ. Dashed with squares: published CN, with surprise "
    "held at its value against the whole corpus."
)


class _Trend(ThemedPlot):
    def __init__(self) -> None:
        super().__init__("CN against each period")
        self.periods: Sequence[Period] = ()

    def draw(self, theme: Theme) -> None:
        self.setBackground(theme.page)
        self.title_axes(theme, "Period of the reference texts", "Δ and CN")
        self.clear()
        self.getAxis("bottom").setTicks([list(enumerate(each.period for each in self.periods))])
        for name, colour, style, symbol in (
            ("coherence", theme.warm, Qt.PenStyle.SolidLine, "o"),
            ("cn", theme.accent, Qt.PenStyle.DashLine, "s"),
        ):
            self.plot(
                [getattr(each, name) for each in self.periods],
                pen=pg.mkPen(colour, width=2, style=style),
                symbol=symbol,
                symbolSize=8,
                symbolBrush=colour,
                symbolPen=None,
                antialias=True,
            )
        top = max((max(each.coherence, each.cn) for each in self.periods), default=0) or 0.1
        self.setRange(xRange=(-0.5, len(self.periods) - 0.5), yRange=(0, top * 1.1))
        self.setAccessibleDescription(
            ", ".join(f"{each.period}: {each.coherence:.3f}" for each in self.periods)
        )


class OverTimeTab(QWidget):
    def __init__(self, jobs: Jobs, draft: Callable[[], str]) -> None:
        super().__init__()
        self.text = QPlainTextEdit()
        self.text.setAccessibleName("The text to follow")
        self.text.setTabChangesFocus(True)
        self.text.setMaximumHeight(5 * self.fontMetrics().height())
        self.trend = _Trend()
        self.note = label(kind="muted", wrap=True)
        self.bar = JobBar("Cancel", self._reset)
        self._corpus: Summary | None = None
        self._slot = JobSlot(jobs, Priority.AWAITED)
        self._slot.updated.connect(self.bar.advance)
        self._slot.done.connect(self._show_periods)
        self._slot.failed.connect(self._show_failure)
        self.text.textChanged.connect(self._reset)
        self._controls = QWidget()
        buttons = (
            button("Use my draft", lambda: self.text.setPlainText(draft())),
            button("Plot", self._plot),
        )
        self._controls.setLayout(row(self.text, *buttons))
        layout = column(self, (0, 10, 0, 0), spacing=8)
        for widget in (self._controls, self.bar, self.note):
            layout.addWidget(widget)
        layout.addWidget(self.trend, 1000)
        layout.addStretch(1)

    def show_corpus(self, corpus: Summary) -> None:
        self._corpus = corpus
        self._reset()

    def _reset(self) -> None:
        if self._slot.busy:
            self._slot.cancel()
        has_dates = bool(self._corpus and self._corpus.dates)
        self._controls.setVisible(has_dates)
        self.note.setText(_HOW if has_dates else _NO_DATES)
        self.bar.hide()
        self.trend.hide()

    def _plot(self) -> None:
        if self._corpus:
            self._reset()
            self.bar.begin("Scoring")
            self._slot.submit(FollowOverTime(self.text.document().toRawText(), self._corpus.name))

    def _show_periods(self, periods: list[Period]) -> None:
        self.bar.hide()
        self.note.setText(_KEY)
        self.trend.periods = periods
        self.trend.redraw()
        self.trend.show()

    def _show_failure(self, error: UserError) -> None:
        self._reset()
        self.note.setText(str(error))
