"""What passes between the worker process and its owner."""

import itertools
from collections.abc import Generator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol, runtime_checkable

from cnstudio.errors import UserError
from cnstudio.worker.state import WorkerState


class Priority(IntEnum):
    TYPING = 0
    BRIEF = 1  # soon over, so it need not wait behind long work
    AWAITED = 2  # the user asked for it, and it may be long
    BACKGROUND = 3


@runtime_checkable
class Job(Protocol):
    def run(self, state: WorkerState) -> Generator[object, None, object]:
        """Runs in the worker. Each yield lets other work in, and sends an update unless None."""


@dataclass(frozen=True)
class Slot:
    """Holds one job at a time. No two are equal, so nobody can replace another's job."""

    priority: Priority = Priority.BACKGROUND
    number: int = field(default_factory=itertools.count().__next__, init=False)


@dataclass(frozen=True)
class Request:
    """Replaces whatever its slot was doing or waiting to do."""

    ticket: int
    slot: Slot
    job: Job | None  # None only clears the slot


@dataclass(frozen=True)
class Update:
    ticket: int
    value: object


@dataclass(frozen=True)
class Done:
    ticket: int
    value: object


@dataclass(frozen=True)
class Failed:
    ticket: int
    error: UserError


Event = Update | Done | Failed


class JobCrashedError(UserError):
    """A fault in one job, which says nothing about the next."""
