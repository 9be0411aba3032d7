"""Long work's progress and time left, with a way to stop it."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from cnstudio.progress import Progress, TimeLeft
from cnstudio.ui.widgets.controls import button, label, row

_STEPS = 1000


class JobBar(QWidget):
    def __init__(self, stop_text: str, on_stop: Callable[[], object]) -> None:
        super().__init__()
        self.status = label(kind="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._title = ""
        self._time_left = TimeLeft()
        self.setLayout(row(self.status, (self._bar, 1), button(stop_text, on_stop), spacing=12))
        self.hide()

    def begin(self, title: str) -> None:
        self._title, self._time_left = title, TimeLeft()
        self._bar.setRange(0, 0)
        self.status.setText(f"{title}…")
        self.show()

    def advance(self, update: object) -> None:
        if isinstance(update, Progress):
            self._bar.setRange(0, _STEPS)
            self._bar.setValue(round(update.fraction * _STEPS))
            self.status.setText(f"{self._title}. {self._time_left.summarise(update)}")
