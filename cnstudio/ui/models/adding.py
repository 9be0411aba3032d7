"""Adding a model, in a process of its own, since a damaged one can crash whatever loads it."""

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.jobs.messages import JobCrashedError, Priority
from cnstudio.jobs.tasks import AddModels
from cnstudio.ui.lane import Jobs, Lane


class Adding(QObject):
    ended = Signal(str)  # with the problem, if there was one

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job = AddModels("")
        self.jobs = Jobs(self)
        self.lane = Lane(self.jobs, "add", Priority.BACKGROUND)
        self.lane.done.connect(lambda: self.stop())
        self.lane.failed.connect(self._fail)

    def start(self, source: str) -> None:
        self._job = AddModels(source)
        self.lane.submit(self._job)

    def stop(self, problem: str = "") -> None:
        self.lane.disregard()
        self.jobs.restart()
        self.ended.emit(problem)

    def _fail(self, error: UserError) -> None:
        self.stop(self._job.crash_message if isinstance(error, JobCrashedError) else str(error))
