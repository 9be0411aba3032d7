"""Keys going down and up, with those that the input method keeps to itself."""

import ctypes
import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from cnstudio.study.keystrokes import Kind

_X11_EVENT, _X11_KEY_PRESS = b"xcb_generic_event_t", 2
_DEAD_KEYS = range(Qt.Key.Key_Dead_Grave.value, Qt.Key.Key_Dead_Longsolidusoverlay.value + 1)
_LONGEST_HOLD_SECONDS = 2


class KeyWatch(QAbstractNativeEventFilter):
    """Qt hides the press of a dead key, and of the key after it, but shows their release.

    So that is when they are noted. X11 tells when they went down. Elsewhere the best that is known
    is when the input method last showed something, or else the release itself.
    """

    def __init__(self, note: Callable[[Kind, str, float], object]) -> None:
        """`note` is also given how many seconds ago it was."""
        super().__init__()
        self._note = note
        self._held: dict[int, str] = {}  # by the key itself: "!" can come up as "1"
        self._pressed_at: dict[int, float] = {}
        self._composed_at: float | None = None

    def nativeEventFilter(self, kind: Any, message: Any) -> bool:
        if bytes(kind) == _X11_EVENT:
            response, code = ctypes.string_at(int(message), 2)
            if response & 0x7F == _X11_KEY_PRESS:
                self._pressed_at[code] = time.perf_counter()
        return False

    def composed(self) -> None:
        self._composed_at = time.perf_counter()

    def went_down(self, event: QKeyEvent) -> None:
        self._held[_identity(event)] = name = _name(event)
        self._composed_at = None
        self._note(Kind.DOWN, name, 0)

    def came_up(self, event: QKeyEvent) -> None:
        now, pressed_at = time.perf_counter(), self._pressed_at.pop(event.nativeScanCode(), None)
        if (name := self._held.pop(_identity(event), None)) is None:
            name, composed_at = _name(event), self._composed_at
            is_composing = composed_at is not None and now - composed_at < _LONGEST_HOLD_SECONDS
            if is_composing or event.key() in _DEAD_KEYS:
                went_down = pressed_at or (composed_at if is_composing else None) or now
                self._note(Kind.DOWN, name, now - went_down)
        self._note(Kind.UP, name, 0)


def _identity(event: QKeyEvent) -> int:
    return event.nativeScanCode() or event.nativeVirtualKey() or event.key()


def _name(event: QKeyEvent) -> str:
    if event.key() in _DEAD_KEYS:
        return str(Qt.Key(event.key()).name).removeprefix("Key_")
    return QKeySequence(event.key()).toString().encode(errors="replace").decode()
