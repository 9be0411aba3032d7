"""Python's collection of cycles, on the window's thread alone.

Left to itself it runs on any thread, and Qt crashes if that one deletes an object with a timer.
"""

import gc
import linecache

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 1000
_YOUNG_TO_EACH_OLD = 60


def collect_garbage_here(owner: QObject) -> None:
    """For once the app is loaded. What is there by then stays, so no collection looks at it."""
    linecache.clearcache()  # where PySide has left the source of what was imported
    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=_EVERY_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    new, _, collections = gc.get_count()
    if new > gc.get_threshold()[0]:
        gc.collect(2 if collections >= _YOUNG_TO_EACH_OLD else 1)
