"""Fetching and preparing the default models, for whichever screens show it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import ModelSpec
from cnstudio.jobs.messages import Priority
from cnstudio.jobs.tasks import PrepareModels
from cnstudio.progress import Progress, TimeLeft
from cnstudio.ui.lane import Jobs, Lane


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
        self._lane = Lane(self._jobs, "prepare", Priority.BACKGROUND)
        self._lane.updated.connect(self._advance)
        self._lane.done.connect(self._finish)
        self._lane.failed.connect(self._fail)

    @property
    def running(self) -> bool:
        return self._lane.busy

    def start(self) -> None:
        self.problem, self.time_left, self.progress = "", "", None
        self._clock = TimeLeft()
        self._lane.submit(PrepareModels(self.specs))
        self.changed.emit()

    def stop(self) -> None:
        self._lane.disregard()
        self._jobs.restart()
        self.changed.emit()

    def close(self) -> None:
        self._lane.disregard()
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
