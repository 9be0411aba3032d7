"""Adding a model, in a process of its own, since a damaged one can crash whatever loads it."""

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.inference.jobs import AddModels
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import JobCrashedError, Priority


class Adding(QObject):
    ended = Signal(str)  # with the problem, if there was one

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job = AddModels("")
        self.jobs = Jobs(self)
        self.slot = JobSlot(self.jobs, Priority.BACKGROUND)
        self.slot.report_to(done=lambda: self.stop(), failed=self._fail)

    def start(self, source: str, *, masked: bool = False) -> None:
        self._job = AddModels(source, masked=masked)
        self.slot.submit(self._job)

    def stop(self, problem: str = "") -> None:
        self.slot.disregard()
        self.jobs.restart()
        self.ended.emit(problem)

    def _fail(self, error: UserError) -> None:
        self.stop(self._job.crash_message if isinstance(error, JobCrashedError) else str(error))
