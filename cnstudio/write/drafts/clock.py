"""The time, and which of many dated copies are worth keeping."""

from collections.abc import Callable, Hashable, Iterable
from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def last_of_each(
    period: Callable[[datetime], Hashable], times: Iterable[datetime]
) -> list[datetime]:
    """The latest time in each period, oldest first."""
    return sorted({period(time): time for time in sorted(times)}.values())


def local_day(time: datetime) -> Hashable:
    return time.astimezone().date()


def local_week(time: datetime) -> Hashable:
    return time.astimezone().isocalendar()[:2]
