"""Catching the faults that nothing else caught, in the window and on its threads."""

import sys
import threading
import traceback
from contextlib import ExitStack
from typing import Self

from PySide6.QtCore import QObject, Qt, Signal

from cnstudio.log import describe_fault, log, logging_run
from cnstudio.ui.help.crash_dialog import IN_A_RUN, JUST_NOW, PAST, CrashDialog
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.write.drafts.open_draft import OpenDraft

_LOOK_AGAIN_MS = 500


class FaultWatch(QObject):
    """Logs each fault at once, and tells of it when the main window is in view.

    A study hides that window, so a participant sees nothing and goes on typing.
    """

    _caught = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.dialog: CrashDialog | None = None
        self._open_draft: OpenDraft | None = None
        self._known: set[str] = set()
        self._untold: list[str] = []
        self._was_in_a_run = False
        self._last_crash = ""
        self._run = ExitStack()
        self._later = one_shot(self, _LOOK_AGAIN_MS, self._tell)
        # Queued, as the fault may be on another thread, or in the middle of painting.
        self._caught.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def __enter__(self) -> Self:
        self._last_crash = self._run.enter_context(logging_run())
        self._earlier_hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _, error, __: self._catch(error)
        threading.excepthook = lambda fault: self._catch(fault.exc_value or fault.exc_type())
        return self

    def __exit__(self, *exception: object) -> None:
        sys.excepthook, threading.excepthook = self._earlier_hooks
        self._later.stop()
        self._run.close()

    def report_on(self, open_draft: OpenDraft) -> None:
        self._open_draft = open_draft
        if self._last_crash:
            self._later.start()

    def _catch(self, error: BaseException) -> None:
        # Once, since a fault in a timer or in painting comes many times a second.
        if (fault := describe_fault(error)) not in self._known:
            self._known.add(fault)
            self._caught.emit(fault)
            _record(error)

    def _keep(self, fault: str) -> None:
        self._untold.append(fault)
        self._was_in_a_run |= bool(self._open_draft and self._open_draft.window().isHidden())
        self._tell()

    def _tell(self) -> None:
        if self.dialog or not (self._open_draft and self._open_draft.window().isVisible()):
            self._later.start()
        elif self._untold or self._last_crash:
            news = IN_A_RUN if self._was_in_a_run else JUST_NOW if self._untold else PAST
            self._was_in_a_run = False
            faults, self._untold = "\n".join(self._untold), []
            crash, self._last_crash = self._last_crash, ""
            self.dialog = CrashDialog(self._open_draft, faults or crash, news)
            self.dialog.finished.connect(self._forget_dialog)
            self.dialog.open()

    def _forget_dialog(self) -> None:
        self.dialog = None


def report_failed_start(error: Exception) -> int:
    _record(error)
    CrashDialog(None, describe_fault(error)).exec()
    return 1


def _record(error: BaseException) -> None:
    log(fault := describe_fault(error))
    if sys.flags.dev_mode:
        traceback.print_exception(error)
    else:  # a desktop keeps standard error in a file, so the message stays out of that too
        print(fault, file=sys.stderr)
