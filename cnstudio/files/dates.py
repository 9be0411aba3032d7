"""A column of dates, as ISO text as exact as each was typed: 2015, 2015-03 or 2015-03-02."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from dateutil import parser

from cnstudio.errors import UserError

_YEAR_FIRST = re.compile(r"(\d{4})(?:[.,]0|[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:,? .*)?")
_WITH_MONTH_NAME = re.compile(r"(?=.*[A-Za-z]{3})(?=.*\d{4}).{8,40}")
_MONTHS = 12


def read_dates(cells: Sequence[str]) -> list[str | None]:
    """None for an empty cell. Whether day or month comes first is settled by the whole column."""
    cells = [cell.strip() for cell in cells]
    numeric = [found for cell in cells if (found := _YEAR_LAST.fullmatch(cell))]
    day_first = any(int(found[1]) > _MONTHS for found in numeric)
    month_first = any(int(found[2]) > _MONTHS for found in numeric)
    unclear = [found[0] for found in numeric if int(found[1]) != int(found[2])]
    if unclear and day_first == month_first:
        raise UserError(
            f"It is unclear whether the day or the month comes first in dates such as "
            f"'{unclear[0]}'. Write them as 2015-03-02."
        )
    return [_read_date(cell, day_first) if cell else None for cell in cells]


def in_period(when: str | None, first: str, last: str) -> bool:
    """Either end may be empty. A date is compared only as exactly as both sides are given."""
    return (
        when is not None and first[: len(when)] <= when and (not last or when[: len(last)] <= last)
    )


def _read_date(cell: str, day_first: bool) -> str:
    try:
        if found := _YEAR_FIRST.fullmatch(cell):
            parts = [int(part) for part in found.groups() if part]
        elif found := _YEAR_LAST.fullmatch(cell):
            first, second, year = map(int, found.groups())
            parts = [year, second, first] if day_first else [year, first, second]
        elif _WITH_MONTH_NAME.fullmatch(cell):
            # What the cell leaves out differs between the two defaults.
            one, other = (
                parser.parse(cell, default=datetime(2000, n, n), ignoretz=True).timetuple()[:3]
                for n in (1, 2)
            )
            parts = [part for part, copied in zip(one, other, strict=True) if part == copied]
        else:
            raise ValueError(cell)
        year, month, day = [*parts, 1, 1][:3]
        return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError):
        raise UserError(f"'{cell[:40]}' is not a date. Write 2015, or 2015-03-02.") from None
