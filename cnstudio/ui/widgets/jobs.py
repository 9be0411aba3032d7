"""A worker's events as Qt signals, on the window's thread."""

from PySide6.QtCore import QObject, Qt, Signal

from cnstudio.worker.messages import Event, Failed, Job, Priority, Slot, Update
from cnstudio.worker.supervisor import Worker


class Jobs(QObject):
    """Owns one worker process, which starts with the first job."""

    arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self.arrived.emit)

    def restart(self) -> None:
        """Ends whatever is running at once, and frees its memory."""
        self.worker.close()
        self.worker = Worker(self.arrived.emit)


class JobSlot(QObject):
    """Runs one job at a time, and reports on the latest alone."""

    updated = Signal(object)
    done = Signal(object)
    failed = Signal(object)

    def __init__(self, jobs: Jobs, priority: Priority) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._slot = Slot(priority)
        self._ticket: int | None = None
        jobs.arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def submit(self, job: Job) -> None:
        self._ticket = self._jobs.worker.submit(self._slot, job)

    def disregard(self) -> None:
        """Drop the job's results. It runs on until it is replaced, and so still fills the cache."""
        self._ticket = None

    def cancel(self) -> None:
        self._ticket = None
        self._jobs.worker.submit(self._slot, None)

    def _receive(self, event: Event) -> None:
        if event.ticket != self._ticket:
            return
        if isinstance(event, Update):
            self.updated.emit(event.value)
            return
        self._ticket = None
        if isinstance(event, Failed):
            self.failed.emit(event.error)
        else:
            self.done.emit(event.value)
