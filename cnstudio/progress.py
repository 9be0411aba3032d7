"""How long work reports on itself."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


def finish(steps: Generator[object, None, T]) -> T:
    """Run stepwise work to its end and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def quietly(steps: Generator[object, None, T]) -> Generator[None, None, T]:
    """The same work and pauses, without its reports. Even work that is cached pauses once."""
    while True:
        yield None
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


@dataclass(frozen=True)
class Progress:
    activity: str
    done: int
    total: int

    @property
    def fraction(self) -> float:
        return self.done / self.total if self.total else 1.0


Reporter = Callable[[Progress], object]


def unreported(_: Progress) -> None:
    """For work that nobody watches."""


@dataclass(frozen=True)
class Forecast(Progress):
    """Comes before long work. Its activity is a sentence on the time and memory that it needs."""

    done: int = 0
    total: int = 1


def in_words(seconds: float) -> str:
    """No more exactly than an estimate deserves."""
    minutes = max(round(seconds / 60), 1)
    if minutes < 90:
        return (
            "a minute"
            if minutes == 1
            else f"{minutes if minutes < 20 else 5 * round(minutes / 5)} minutes"
        )
    hours = round(minutes / 60)
    return f"{hours} hours" if hours < 48 else f"{round(hours / 24)} days"


# Long work is a generator that yields between chunks, so that its caller can pause or drop it.
Steps = Generator[Progress | None, None, T]


class TimeLeft:
    """Estimates the time left from the pace since the first report, which may be a resumed one."""

    _SETTLING_SECONDS = 2.0

    def __init__(self) -> None:
        self._first = (0.0, Progress("", 0, 0))
        self._last: Progress | None = None

    def describe(self, progress: Progress) -> str:
        now = time.monotonic()
        last, self._last = self._last, progress
        if last is None or progress.total != last.total or progress.done < last.done:
            self._first = (now, progress)  # another piece of work has begun
        elapsed, gained = now - self._first[0], progress.done - self._first[1].done
        if elapsed < self._SETTLING_SECONDS or gained <= 0 or progress.done >= progress.total:
            return ""
        minutes = (progress.total - progress.done) * elapsed / gained / 60
        if minutes >= 90:
            return f"about {in_words(60 * minutes)} left"
        return "under a minute left" if minutes < 1 else f"about {round(minutes)} min left"

    def summarise(self, progress: Progress) -> str:
        if isinstance(progress, Forecast):
            return progress.activity
        share = f"{progress.activity}: {progress.fraction:.0%}"
        return ", ".join(filter(None, [share, self.describe(progress)]))
