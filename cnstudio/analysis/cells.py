"""Numbers and labels as people type them. A column is read as a whole, and never guessed at."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from cnstudio.errors import UserError
from cnstudio.files.cells import MISSING, MISSING_NUMBER, Bare
from cnstudio.files.formulas import unescape_formula

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_WHOLE = re.compile(r"(\d+)[.,]0+")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"[+-]?[0-9]{0,20}\.?[0-9]{1,20}(?:[eE][+-]?[0-9]{1,2})?")
_SHOWN_CHARACTERS = 40


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:\{decimal}\d*)?|\{decimal}\d+)(?:e[+-]?\d+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def tidy(cell: str) -> str:
    """On one line, and with nothing in it that cannot be seen."""
    spaced = " ".join(unicodedata.normalize("NFC", cell).split())
    return _UNSEEN.sub("", spaced).encode(errors="replace").decode().strip()


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def quoted(cell: str) -> str:
    cell = tidy(cell)
    return f"'{cell[:_SHOWN_CHARACTERS]}{'…' if len(cell) > _SHOWN_CHARACTERS else ''}'"


def read_labels(cells: Sequence[str]) -> list[str | None]:
    """Labels that differ only in case or spacing are one, in its commonest spelling."""
    typed = {cell: tidy(unescape_formula(cell)) for cell in set(cells)}
    typed |= {cell: whole[1] for cell, each in typed.items() if (whole := _WHOLE.fullmatch(each))}
    spellings: dict[str, str | None] = dict.fromkeys(MISSING)
    counts = Counter(map(typed.__getitem__, cells))
    for spelling in sorted(counts, key=lambda each: (-counts[each], each)):
        spellings.setdefault(fold(spelling), spelling)
    labels = {cell: spellings[fold(each)] for cell, each in typed.items()}
    return [labels[cell] for cell in cells]


def natural_order(label: str) -> list[tuple[int, str]]:
    """P2 comes before P10."""
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    return [(int(part), part) if number % 2 else (0, part) for number, part in enumerate(parts)]


def holds_numbers(cells: Sequence[str]) -> bool:
    """Mostly, so that a slip in a column of numbers does not turn it into categories."""
    filled = [digits for cell in cells if (digits := _digits(cell)) is not None]
    return 2 * sum(bool(_readings(digits)) for digits in filled) >= max(len(filled), 1)


def read_numbers(
    column: str, cells: Sequence[str], rows: Sequence[int], beside_commas: bool = False
) -> list[float]:
    """NaN where a cell is empty or says so. `rows` are the numbers by which to name the cells.

    `beside_commas` is whether the table has decimal commas elsewhere.
    """

    def refuse(place: int, problem: str) -> UserError:
        where = f"The column {quoted(column)} has {quoted(cells[place])} in data row {rows[place]}"
        return UserError(f"{where}, {problem}")

    readings: list[dict[str, float]] = []
    for place, cell in enumerate(cells):
        digits = _digits(cell)
        found = {"": math.nan} if digits is None else _readings(digits)
        # A spreadsheet's own number has no locale, and says nothing of the cells typed as text.
        readings.append({"": found["."]} if isinstance(cell, Bare) and "." in found else found)
        if not readings[-1] or any(abs(each) > 1e100 for each in readings[-1].values()):
            raise refuse(place, "which is not a number. Correct it, or leave the cell empty.")
    percentages = [cell.strip().endswith("%") for cell in cells if _digits(cell) is not None]
    if any(percentages) and not all(percentages):
        place = next(place for place, cell in enumerate(cells) if cell.strip().endswith("%"))
        raise refuse(place, "among numbers that are not percentages. Write them all one way.")
    doubtful = [place for place, each in enumerate(readings) if len(set(each.values())) > 1]
    marks = {mark for each in readings if len(each) == 1 for mark in each if mark}
    # 1.234 is a decimal, unless it stands among counts, or in a table with decimal commas.
    counts = [each["."] for each in readings if len(each) == 2 and len(set(each.values())) == 1]
    is_count = max(counts, default=0) >= 10
    if not (marks or is_count or beside_commas or any("," in cells[place] for place in doubtful)):
        marks = {"."}
    if doubtful and len(marks) != 1:
        either = " or ".join(f"{each:.10g}" for each in sorted(readings[doubtful[0]].values()))
        advice = "Save it with decimal points, and with no thousands separators."
        raise refuse(doubtful[0], f"which could be {either}. {advice}")
    mark = next(iter(marks), ".")
    return [each.get(mark, next(iter(each.values()))) for each in readings]


def plain_number(cell: str) -> float:
    """NaN unless it is simply one. It is quick, and needs no other cell."""
    digits = cell.strip().removeprefix("'").replace("−", "-").replace(",", ".")
    return float(digits) if _PLAIN.fullmatch(digits) else math.nan


def _digits(cell: str) -> str | None:
    digits = fold(cell).replace("−", "-").removeprefix("'")
    if digits in MISSING_NUMBER:
        return None
    return _SPACED_THOUSANDS.sub("", digits).removesuffix("%").strip()


def _readings(digits: str) -> dict[str, float]:
    """Its value under each decimal mark that it could have been written with."""
    return {
        mark: float(digits.replace("." if mark == "," else ",", "").replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(digits)
    }
