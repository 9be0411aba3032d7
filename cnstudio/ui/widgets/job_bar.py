"""Long work's progress and time left, with a way to stop it."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from cnstudio.progress import Forecast, Progress, TimeLeft
from cnstudio.ui.widgets.controls import button, column, label, row

_STEPS = 1000


class JobBar(QWidget):
    def __init__(self, stop_text: str, on_stop: Callable[[], object]) -> None:
        super().__init__()
        self.status = label(kind="muted")
        self.forecast = label(kind="small", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._title = ""
        self._time_left = TimeLeft()
        progress = row(self.status, (self._bar, 1), button(stop_text, on_stop), spacing=12)
        column(self, spacing=2).add(progress, self.forecast)
        self.hide()

    def begin(self, title: str) -> None:
        self._title, self._time_left = title, TimeLeft()
        self._bar.setRange(0, 0)
        self.status.setText(f"{title}…")
        self.forecast.hide()
        self.show()

    def advance(self, update: object) -> None:
        if isinstance(update, Forecast):
            self.forecast.setText(update.activity)
            self.forecast.show()
        elif isinstance(update, Progress):
            self._bar.setRange(0, _STEPS)
            self._bar.setValue(round(update.fraction * _STEPS))
            self.status.setText(f"{self._title}. {self._time_left.summarise(update)}")
