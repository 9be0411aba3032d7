"""Running a batch on a thread, which waits for the worker so that the window need not."""

import queue
import threading
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal

from cnstudio.batch.batch import ROW_JOBS, Batch
from cnstudio.errors import UserError
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.worker.messages import Done, Event, Failed, Job, Slot


class _StoppedError(Exception):
    pass


class BatchRunner(QObject):
    progressed = Signal(object)
    ended = Signal(str)  # with the problem, if there was one

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._slot = Slot()
        self._thread: threading.Thread | None = None
        self._events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        jobs.arrived.connect(self._pass_on, Qt.ConnectionType.DirectConnection)

    @property
    def running(self) -> bool:
        return self._thread is not None

    def start(self, batch: Batch) -> None:
        self.stop()
        self._events = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(batch,), name="batch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Also to be called when it has ended."""
        if self._thread:
            self._events.put(None)
            self._thread.join()
            self._thread = None
            self._jobs.worker.submit(self._slot, None)

    def _pass_on(self, event: Event) -> None:
        if self._thread:
            self._events.put(event)

    def _run(self, batch: Batch) -> None:
        def run_job(job: Job) -> object:
            is_a_row = isinstance(job, ROW_JOBS)
            if is_a_row:
                self.progressed.emit(batch.progress)
            ticket = self._jobs.worker.submit(self._slot, job)
            while event := self._events.get():
                if event.ticket != ticket:
                    continue
                if isinstance(event, Failed):
                    raise event.error
                if isinstance(event, Done):
                    return event.value
                if not is_a_row:
                    self.progressed.emit(event.value)
            raise _StoppedError

        with suppress(_StoppedError):
            try:
                batch.run(run_job)
            except UserError as error:
                self.ended.emit(str(error))
            else:
                self.ended.emit("")
