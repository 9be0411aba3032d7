"""Fetching and preparing the default models, for whichever screens show it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import ModelSpec
from cnstudio.inference.jobs import PrepareModels
from cnstudio.progress import Progress, TimeLeft
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import Priority


class Preparation(QObject):
    changed = Signal()
    finished = Signal()

    def __init__(self, parent: QObject, specs: Sequence[ModelSpec]) -> None:
        super().__init__(parent)
        self.specs = specs
        self.progress: Progress | None = None
        self.time_left = ""
        self.problem = ""
        self._clock = TimeLeft()
        # Its own process, so that pausing can end even a stalled download at once.
        self._jobs = Jobs(self)
        self._slot = JobSlot(self._jobs, Priority.BACKGROUND)
        self._slot.report_to(updated=self._advance, done=self._finish, failed=self._fail)

    @property
    def running(self) -> bool:
        return self._slot.busy

    def start(self) -> None:
        self.problem, self.time_left, self.progress = "", "", None
        self._clock = TimeLeft()
        self._slot.submit(PrepareModels(self.specs))
        self.changed.emit()

    def stop(self) -> None:
        self._slot.disregard()
        self._jobs.restart()
        self.changed.emit()

    def close(self) -> None:
        self._slot.disregard()
        self._jobs.worker.close()

    def announce_models(self) -> None:
        """They may have arrived by other means."""
        self.changed.emit()
        self.finished.emit()

    def _advance(self, progress: Progress) -> None:
        self.progress, self.time_left = progress, self._clock.describe(progress)
        self.changed.emit()

    def _finish(self) -> None:
        self.stop()
        self.finished.emit()

    def _fail(self, error: UserError) -> None:
        self.problem = str(error)
        self.stop()
