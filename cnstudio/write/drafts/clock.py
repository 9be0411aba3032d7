"""The time, and which of many dated copies are worth keeping."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

_Copy = TypeVar("_Copy")
_UNKNOWN = datetime(2000, 1, 1, 12, tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def read(stored: str) -> datetime:
    """A date that is damaged while the app runs must not stop a save. The next start repairs it."""
    with suppress(ValueError, TypeError, OverflowError, OSError):
        return datetime.fromisoformat(stored).astimezone().astimezone(UTC)
    return _UNKNOWN


def last_of_each(
    period: Callable[[datetime], Hashable], copies: Iterable[tuple[_Copy, datetime]]
) -> list[_Copy]:
    """Both lists are in the order of making, which the times are not once a clock is set back."""
    listed = list(copies)
    last = {period(time): place for place, (_, time) in enumerate(listed)}
    return [listed[place][0] for place in sorted(last.values())]


def ten_minutes(time: datetime) -> Hashable:
    return time.timestamp() // 600


def local_day(time: datetime) -> Hashable:
    return time.astimezone().date()


def local_week(time: datetime) -> Hashable:
    return time.astimezone().isocalendar()[:2]
