"""A table's cells, which are all kept as they were typed."""

import re
from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path

from cnstudio.errors import UserError

# What R, pandas, SPSS, Stata and spreadsheets write for a missing value, in lower case.
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "#nv", "."})
# What people type for one. As a category, any of these may be an answer.
MISSING_NUMBER = MISSING | {"n.a.", "none", "missing", "?", "-", "--", "–", "—"}
# A spreadsheet shows these as they were typed. It would not "007", "1E5", or a 16th digit.
PLAIN_NUMBER = re.compile(r"(?!-0(?:\.0+)?\Z)-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")

MOST_ROWS = 2_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 20_000_000


class Bare(str):
    """A cell that its file held as a number or other JSON value, and not as text."""

    __slots__ = ()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """Pickle's own way is slower, and lets no other thread run until a table is done."""
        return Bare, (str(self),)


Cell = str | int | float | None
Row = Sequence[Cell]


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def matching(cells: Sequence[str], names: Sequence[str]) -> list[int]:
    """`names` are folded."""
    return [index for index, cell in enumerate(cells) if folded(cell) in names]


def shown(cell: str) -> str:
    """In a message."""
    line = " ".join(cell[:200].split())
    return f"'{line[:40]}{'…' if line[40:] else ''}'"


def as_typed(value: object) -> str:
    """A value from a file that keeps numbers and dates as such."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Bare(int(value) if abs(value) < 1e15 and value == int(value) else value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def check_size(source: Path | str, rows: int, columns: int) -> None:
    """Empty cells count, as every row is as wide as the table."""
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise UserError(
            f"{source} has {columns:,} columns and at least {rows:,} rows. The limit is "
            f"{MOST_COLUMNS:,} columns, {MOST_ROWS:,} rows and {MOST_CELLS:,} cells. Delete what "
            "is not needed, or split it into parts."
        )
