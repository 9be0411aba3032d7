"""Work that the user must wait for and that cannot go to the worker, such as a study's own file.

It runs on a thread. Meanwhile the window is painted, takes no input and is given no job's results,
so the work has the window's data to itself.
"""

import gc
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QDialog, QPushButton, QWidget
from shiboken6 import isValid

from cnstudio.errors import UserError
from cnstudio.progress import Progress, Reporter
from cnstudio.ui.widgets.controls import OneShot, column, one_shot
from cnstudio.ui.widgets.job_bar import JobBar

T = TypeVar("T")

_QUICK_MS = 30
_UNANNOUNCED_MS = 400
_WIDTH_IN_LINES = 30
_waits: list["_Waiting"] = []
_put_off: deque[Callable[[], object]] = deque()


class StoppedError(UserError):
    pass


def is_waiting() -> bool:
    return bool(_waits)


def when_free(act: Callable[[], object]) -> None:
    """At once, or else after the wait and in the order in which they came."""
    if _waits or _put_off:
        _put_off.append(act)
    else:
        act()


def after_showing(widget: QWidget, act: Callable[[], object]) -> OneShot:
    """For `showEvent` to start. A wait must not interrupt Qt's showing, nor join another wait."""

    def act_if_shown() -> None:
        if isValid(widget) and widget.isVisible():
            act()

    return one_shot(widget, 0, partial(when_free, act_if_shown))


def _catch_up() -> None:
    try:
        while _put_off and not _waits:
            _put_off.popleft()()
    finally:
        if _put_off and not _waits:  # one of them has raised
            QTimer.singleShot(0, _catch_up)


def waited_for(parent: QWidget, doing: str, work: Callable[[], T]) -> T:
    """Returns or raises what `work` does. It must touch no widget."""
    return waited_with_progress(parent, doing, lambda _: work())


def waited_with_progress(parent: QWidget, doing: str, work: Callable[[Reporter], T]) -> T:
    """`work` is given a function to report to, which raises a StoppedError after Stop."""
    dialog = _Waiting(parent, doing)
    thread = _Thread(lambda: work(dialog.report))
    with _collecting_nothing():
        thread.start()
        try:
            if not thread.wait(_QUICK_MS):
                dialog.wait_for(thread.outcome)
        finally:
            thread.wait()
    dialog.deleteLater()
    result: T = thread.outcome.result()
    return result


class _Thread(QThread):
    """Qt's own kind, as laying out a PDF needs one."""

    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__()
        self.outcome: Future[Any] = Future()
        self._work = work

    def run(self) -> None:
        try:
            self.outcome.set_result(self._work())
        except BaseException as error:
            self.outcome.set_exception(error)


@contextmanager
def _collecting_nothing() -> Iterator[None]:
    """A widget that is collected on another thread crashes Qt."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


class _Waiting(QDialog):
    _progressed = Signal(object)
    _ended = Signal()

    def __init__(self, parent: QWidget, doing: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("CN Studio")
        self.setModal(True)
        self.setMinimumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
        self._is_stopped = False
        self._doing = doing
        self._progressed.connect(self._advance, Qt.ConnectionType.QueuedConnection)

    def report(self, progress: Progress) -> None:
        if self._is_stopped:
            raise StoppedError(f"{self._doing} was stopped.")
        self._progressed.emit(progress)

    def wait_for(self, outcome: Future[Any]) -> None:
        self._bar = JobBar("Stop", self.reject)
        (self._stop,) = self._bar.findChildren(QPushButton)
        self._stop.hide()  # until the work shows that it can be stopped
        column(self, (20, 18, 20, 18)).add(self._bar)
        self._bar.begin(self._doing)
        loop = QEventLoop(self)
        self._ended.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        outcome.add_done_callback(lambda _: self._ended.emit())
        (patience := one_shot(self, _UNANNOUNCED_MS, loop.quit)).start()
        _waits.append(self)
        try:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            patience.stop()
            if not outcome.done():
                self.show()
                loop.exec()
        finally:
            _waits.remove(self)
            self.hide()
            QTimer.singleShot(0, _catch_up)  # once the caller has finished too

    def reject(self) -> None:
        """It stays until the work has ended."""
        self._is_stopped = self._stop.isVisible()

    def _advance(self, progress: Progress) -> None:
        if self in _waits:
            self._bar.advance(progress)
            self._stop.show()
