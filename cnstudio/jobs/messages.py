"""What passes between the worker process and its owner."""

from collections.abc import Generator
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol

from cnstudio.errors import UserError

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


class Priority(IntEnum):
    TYPING = 0
    BRIEF = 1  # soon over, so it need not wait behind long work
    AWAITED = 2  # the user asked for it, and it may be long
    BACKGROUND = 3


class Job(Protocol):
    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, object]:
        """Runs in the worker. Each yield lets other work in, and sends an update unless None."""


@dataclass(frozen=True)
class Request:
    """A lane holds one job: a request replaces whatever its lane was doing or waiting to do."""

    ticket: int
    lane: str
    priority: Priority
    job: Job | None  # None only clears the lane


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
