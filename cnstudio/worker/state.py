"""What jobs keep in the worker's memory from one run to the next."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class WorkerState:
    def __init__(self, *, follows_crash: bool = False) -> None:
        self.follows_crash = follows_crash  # an earlier process of this worker died
        self.at_rest: list[Callable[[], None]] = []  # called when there has been no job for a while
        self._kept: dict[object, Any] = {}

    def get(self, kind: Callable[["WorkerState"], T]) -> T:
        """The one object of that class, which is made when a job first asks for it."""
        if kind not in self._kept:
            self._kept[kind] = kind(self)
        kept: T = self._kept[kind]
        return kept
