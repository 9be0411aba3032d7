"""The rest of the window, loaded in slices so that keys get their turn between them."""

import importlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject

from cnstudio.errors import UserError
from cnstudio.ui.shell.window import Window
from cnstudio.ui.widgets.controls import one_shot

_UNSEEN_MS = 500
_BETWEEN_SLICES_MS = 2
# The slow ones, each before those that import it.
_MODULES = (
    "cnstudio.ui.models.preparation",
    "cnstudio.ui.temperature.ideas",
    "pyqtgraph",
    "cnstudio.ui.write.menus",
    "cnstudio.ui.help.menu",
)


class Startup(QObject):
    """Begins once the editor has been painted, or soon if the window has opened out of sight."""

    def __init__(self, window: Window, then: Callable[[], object]) -> None:
        super().__init__(window)
        self._window = window
        self._slices: list[Callable[[], object]] = [
            window.warm_up,
            *(partial(importlib.import_module, name) for name in _MODULES),
            window.complete,
            then,
        ]
        self._next = one_shot(self, _UNSEEN_MS, self._go_on)
        self._next.start()
        window.open_draft.editor.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            self._next.start(_BETWEEN_SLICES_MS)
        return False

    def _go_on(self) -> None:
        if self._slices and self._window.isVisible():
            try:
                self._slices.pop(0)()
            except UserError as error:  # the draft can still be written in, and is saved
                self._slices.clear()
                self._window.open_draft.announce(str(error))
            self._next.start(_BETWEEN_SLICES_MS)
