"""The owner's side of the worker process. Submitting never blocks, and a dead worker restarts."""

import itertools
import multiprocessing
import queue
import threading
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self

from cnstudio.log import log
from cnstudio.worker.messages import (
    Done,
    Event,
    Failed,
    Job,
    JobCrashedError,
    Request,
    Slot,
    Update,
)
from cnstudio.worker.plans import Plan, carry_out
from cnstudio.worker.process import serve

_tickets = itertools.count(1)  # shared, so that no late event passes for a new worker's
_DEATHS_TO_GIVE_UP = 3
_DIED = (
    "The process that runs the models keeps stopping. Close other programs to free memory, "
    "and check the installation with `cnstudio selftest`."
)


class Worker:
    def __init__(self, on_event: Callable[[Event], None]) -> None:
        """`on_event` is called on another thread, and not for a job that has been superseded."""
        self._on_event = on_event
        self._changed = threading.Condition()
        self._open: dict[Slot, Request] = {}
        self._unsent: dict[Slot, Request] = {}
        self._deaths: Counter[int] = Counter()
        self._process: BaseProcess | None = None
        self._closed = self._has_died = self._is_purging = False
        self._supervisor = threading.Thread(target=self._supervise, name="worker", daemon=True)
        self._supervisor.start()

    @property
    def pid(self) -> int | None:
        with self._changed:
            return self._process.pid if self._process else None

    def submit(self, slot: Slot, job: Job | None) -> int:
        """Replace the slot's job, or with None cancel it. Returns the ticket on its events."""
        with self._changed:
            request = Request(next(_tickets), slot, job)
            self._open.pop(slot, None)
            if job is not None:
                self._open[slot] = request
            self._unsent[slot] = request
            self._changed.notify_all()
        return request.ticket

    def purge(self) -> None:
        """Leaves no text in the worker's memory. Open jobs start again in a new process."""
        with self._changed:
            if self._process:
                self._is_purging = True
                self._process.kill()

    def close(self) -> None:
        """Ends the process at once: every job is safe to stop at any moment."""
        with self._changed:
            self._closed = True
            if self._process:
                self._process.kill()
            self._changed.notify_all()
        self._supervisor.join()

    def _supervise(self) -> None:
        proved_to_work = False
        while True:
            with self._changed:
                # A worker that cannot even start must not be restarted for ever.
                while not (self._closed or self._open or proved_to_work):
                    self._changed.wait()
                if self._closed:
                    return
            proved_to_work = self._run_process()
            self._after_death()

    def _run_process(self) -> bool:
        """Returns when the process has ended, with whether it ever answered."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        arguments = theirs, self._has_died
        process = context.Process(target=serve, args=arguments, name="models", daemon=True)
        with ours:
            try:
                with theirs:
                    process.start()
            except OSError:
                return False
            with self._changed:
                self._process = process
                if self._closed:
                    process.kill()
            sender = threading.Thread(target=self._send, args=(ours,), name="worker", daemon=True)
            if has_started := _says_it_has_started(process, ours):
                sender.start()
            answered = has_started and self._receive(ours)
            with self._changed:
                process.kill()
                self._process = None
                self._changed.notify_all()
            if has_started:
                sender.join()
        process.join()
        return answered

    def _send(self, connection: Connection) -> None:
        """On its own thread, since a long text blocks the pipe while the worker is busy."""
        with suppress(OSError):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._unsent or not self._process)
                    if not self._process:
                        return
                    request = self._unsent.pop(next(iter(self._unsent)))
                connection.send(request)

    def _receive(self, connection: Connection) -> bool:
        answered = False
        while True:
            try:
                event = connection.recv()
            except (EOFError, OSError):
                return answered
            answered = True
            self._deliver(event)

    def _deliver(self, event: Event) -> None:
        with self._changed:
            slots = [slot for slot, request in self._open.items() if request.ticket == event.ticket]
            if self._closed or not slots:
                return
            if not isinstance(event, Update):
                del self._open[slots[0]]
        self._on_event(event)

    def _after_death(self) -> None:
        """Unfinished jobs start again, unless they seem to be what kills the process."""
        with self._changed:
            has_died = not (self._is_purging or self._closed)
            self._is_purging = False
            tickets = [request.ticket for request in self._open.values()] if has_died else []
        if has_died:
            self._has_died = True
            log("The models' process died")
        self._deaths = Counter({ticket: self._deaths[ticket] + 1 for ticket in tickets})
        for ticket in tickets:
            if self._deaths[ticket] >= _DEATHS_TO_GIVE_UP:
                self._deliver(Failed(ticket, JobCrashedError(_DIED)))
        with self._changed:
            self._unsent = dict(self._open)


def _says_it_has_started(process: BaseProcess, connection: Connection) -> bool:
    """On Windows, one that dies before it takes its end of the pipe leaves that open for ever."""
    with suppress(EOFError, OSError):
        if connection in wait([connection, process.sentinel]):
            connection.recv()
            return True
    return False


class BlockingWorker:
    """For callers without a window: one job at a time, waited for."""

    def __init__(self) -> None:
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._worker = Worker(self._events.put)
        self._slot = Slot()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.close()

    def run(self, work: Job | Plan[Any], on_update: Callable[[Any], None] = lambda _: None) -> Any:
        return carry_out(work, self._steps_of, on_update)

    def _steps_of(self, job: Job) -> Generator[object, None, object]:
        self._worker.submit(self._slot, job)
        while True:
            try:
                event = self._events.get(timeout=0.5)  # on Windows, Ctrl+C cannot end a bare wait
            except queue.Empty:
                continue
            if isinstance(event, Failed):
                raise event.error
            if isinstance(event, Done):
                return event.value
            yield event.value
