"""The line above a linked draft, and the thread that watches its file."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from cnstudio.errors import UserError
from cnstudio.files.documents.left_out import Document
from cnstudio.ui.widgets.controls import action_button, button, label, row, set_style_flag, tooltip
from cnstudio.write.drafts.following import Follower

_LOOK_EVERY_SECONDS = 0.15
_FOLLOWING = "Following {}. Each save there is read here."
_READ_ONLY = "This draft follows {}, so it cannot be edited here. Edit it there, or detach it."


class LinkBar(QFrame):
    saved = Signal(object, object)  # the path, which is new after a renaming, and its `Styled` text
    _looked = Signal(object, object)

    def __init__(self, find: Callable[[], object], detach: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("link")
        self.path: Path | None = None
        self.message = label(kind="small", wrap=True)
        self.message.setMinimumWidth(1)  # a long name must not widen the window
        self.find_button = button("Find it…", find)
        self.detach = QAction("Detac&h from the file", self, iconText="Detach", enabled=False)
        self.detach.setToolTip("Stop following the file, and edit the draft here")
        self.detach.triggered.connect(lambda: detach())
        parts = (self.message, 1), self.find_button, action_button(self.detach)
        self.setLayout(row(*parts, margins=(20, 5, 14, 5)))
        self._follower: Follower | None = None
        self._stopped = threading.Event()
        self._problem = ""
        self._looked.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.hide()

    def follow(self, path: Path | None, known: str = "") -> None:
        """None follows nothing."""
        self._stopped.set()
        self.path, self._problem = path, ""
        self._follower = Follower(path, known) if path else None
        self.setVisible(bool(path))
        self.detach.setEnabled(bool(path))
        if self._follower:
            self._stopped = threading.Event()
            # A daemon, since a shared drive that has stopped answering must not keep the app open.
            arguments = self._follower, self._stopped
            threading.Thread(target=self._watch, args=arguments, name="link", daemon=True).start()
            self._say(_FOLLOWING)

    def explain_read_only(self) -> None:
        self._say(_READ_ONLY)

    def _watch(self, follower: Follower, stopped: threading.Event) -> None:
        while not stopped.wait(_LOOK_EVERY_SECONDS):
            outcome: Document | UserError | None
            try:
                outcome = follower.look(time.monotonic())
            except UserError as error:
                outcome = error
            if outcome is not None and not stopped.is_set():
                self._looked.emit(follower, outcome)

    def _receive(self, follower: Follower, outcome: Document | UserError) -> None:
        if follower is not self._follower:
            return
        self.path = follower.path
        self._problem = str(outcome) if isinstance(outcome, UserError) else ""
        self._say(_FOLLOWING)
        if isinstance(outcome, Document):
            self.saved.emit(follower.path, outcome.text)

    def _say(self, usual: str) -> None:
        if self.path:
            problem = self._problem and f"{self._problem} This is the text as it was last read."
            self.message.setText(problem or usual.format(self.path.name))
            self.message.setToolTip(tooltip(str(self.path)))
            self.find_button.setVisible(bool(problem) and not self.path.exists())
            set_style_flag(self.message, "alarming", bool(problem))
