"""Inside the worker process: one step at a time of the most urgent job."""

import os
import signal
import time
import traceback
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from cnstudio.errors import UserError
from cnstudio.log import log_fault
from cnstudio.worker.messages import (
    Done,
    Event,
    Failed,
    JobCrashedError,
    Priority,
    Request,
    Slot,
    Update,
)
from cnstudio.worker.state import WorkerState

# A step cannot be interrupted, so long work does not begin one while another key is likely.
_SECONDS_LEFT_TO_TYPING = 0.4
_SECONDS_UNTIL_REST = 2

_Running = tuple[Request, Generator[object, None, object]]


def serve(connection: Connection, follows_crash: bool) -> None:
    _settle_in()
    # The pipe closes when the owner ends, however it ends, and so no worker is left behind.
    with suppress(EOFError, OSError):
        connection.send("started")
        _work(connection, WorkerState(follows_crash=follows_crash))


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the owner's to handle
    # The models have their own threads, which these libraries' pools would compete with.
    os.environ.update(OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    with suppress(psutil.Error):  # the window comes first when the cores are busy
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    forbid_core_dumps()


def forbid_core_dumps() -> None:
    """One would hold the text."""
    if os.name == "posix":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _work(connection: Connection, state: WorkerState) -> None:
    running: dict[Slot, _Running] = {}
    typed_at = 0.0
    while True:
        if not running and not connection.poll(_SECONDS_UNTIL_REST):
            for free_memory in state.at_rest:
                free_memory()
        while not running or connection.poll():
            request: Request = connection.recv()
            if superseded := running.pop(request.slot, None):
                superseded[1].close()
            if request.job is not None:
                running[request.slot] = request, request.job.run(state)
        request, steps = min(
            running.values(), key=lambda run: (run[0].slot.priority, run[0].ticket)
        )
        if request.slot.priority >= Priority.AWAITED and connection.poll(
            max(typed_at + _SECONDS_LEFT_TO_TYPING - time.monotonic(), 0)
        ):
            continue
        event = _step(request.ticket, steps)
        if request.slot.priority is Priority.TYPING:
            typed_at = time.monotonic()
        if isinstance(event, Done | Failed):
            del running[request.slot]
        if event is not None:
            connection.send(event)


def _step(ticket: int, steps: Generator[object, None, object]) -> Event | None:
    try:
        value = next(steps)
    except StopIteration as end:
        return Done(ticket, end.value)
    except UserError as error:
        return Failed(ticket, error)
    except Exception as error:
        log_fault(error)
        # Not the exception's own message, which can quote the text.
        place = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"
        return Failed(ticket, JobCrashedError(f"The work stopped on an internal error ({fault})."))
    return None if value is None else Update(ticket, value)
