"""A worker's events as Qt signals, on the window's thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from cnstudio.errors import UserError
from cnstudio.ui.widgets.waiting import when_free
from cnstudio.worker.messages import Event, Failed, Job, Priority, Slot, Update
from cnstudio.worker.plans import Plan, result_of, resume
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
    """Runs one job or plan at a time, and reports on the latest alone."""

    updated = Signal(object)
    done = Signal(object)
    failed = Signal(object)

    def __init__(self, jobs: Jobs, priority: Priority) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._slot = Slot(priority)
        self._plan: Plan[Any] | None = None
        self._ticket: int | None = None
        jobs.arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def report_to(self, **receivers: Callable[..., object]) -> None:
        """Connects each to the signal of its name."""
        for signal, receiver in receivers.items():
            getattr(self, signal).connect(receiver)

    @property
    def busy(self) -> bool:
        return self._plan is not None

    def submit(self, work: Job | Plan[Any]) -> None:
        self.disregard()
        self._plan = result_of(work) if isinstance(work, Job) else work
        self._advance(self._plan, None)

    def disregard(self) -> None:
        """Drop the job's results. It runs on until it is replaced, and so still fills the cache."""
        plan, self._plan, self._ticket = self._plan, None, None
        if plan:
            plan.close()

    def cancel(self) -> None:
        self.disregard()
        self._jobs.worker.submit(self._slot, None)

    def _receive(self, event: Event) -> None:
        if event.ticket == self._ticket:
            when_free(partial(self._take, event))

    def _take(self, event: Event) -> None:
        if event.ticket != self._ticket or not self._plan:
            return
        if isinstance(event, Update):
            self.updated.emit(event.value)
        else:
            self._advance(self._plan, event.error if isinstance(event, Failed) else event.value)

    def _advance(self, plan: Plan[Any], outcome: object) -> None:
        while self._plan is plan:  # whoever gets an update may cancel or replace it
            try:
                step = resume(plan, outcome)
            except StopIteration as end:
                self.disregard()
                self.done.emit(end.value)
            except UserError as error:
                self.disregard()
                self.failed.emit(error)
            else:
                if isinstance(step, Job):
                    self._ticket = self._jobs.worker.submit(self._slot, step)
                    return
                outcome = None
                self.updated.emit(step)
