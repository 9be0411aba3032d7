"""A table's cells, which are all kept as they were typed."""

from collections.abc import Sequence


class Bare(str):
    """A cell that its file held as a number or other JSON value, and not as text."""


Cell = str | int | float | None
Row = Sequence[Cell]


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
