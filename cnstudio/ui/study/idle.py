"""Noticing that nobody has used the app for a while."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from cnstudio.study.storage.study import Study

MINUTES = range(1, 61)
_USUAL_MINUTES = 10
_LOOK_MILLISECONDS = 1000
_USE = (
    QEvent.Type.KeyPress,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.Wheel,
    QEvent.Type.MouseMove,
)


def idle_minutes(study: Study) -> int:
    return int(study.fact("idle_minutes") or _USUAL_MINUTES)


class IdleWatch(QObject):
    """By the wall clock, so that the time for which a laptop slept counts too."""

    idle = Signal()  # again and again, until it is stopped

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.used_at = 0.0
        self._seconds = 0
        self._looks = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._looks.timeout.connect(self._look)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.focusWindowChanged.connect(self._follow_focus)

    def start(self, minutes: int) -> None:
        self.used_at = time.time()
        self.set_minutes(minutes)
        self._looks.start()
        self._follow_focus()

    def set_minutes(self, minutes: int) -> None:
        self._seconds = 60 * minutes

    def stop(self) -> None:
        self._looks.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._looks.isActive():
            watched.removeEventFilter(self)
        elif event.type() in _USE and not self._is_idle():  # a key on waking is too late
            self.used_at = time.time()
        return False

    def _follow_focus(self) -> None:
        """A window gets its input before its widgets do, and far fewer other events."""
        if self._looks.isActive() and (window := QGuiApplication.focusWindow()):
            window.installEventFilter(self)

    def _is_idle(self) -> bool:
        return abs(time.time() - self.used_at) >= self._seconds

    def _look(self) -> None:
        if self._is_idle():
            self.idle.emit()
