"""Writing a table of results, in the format of the file's extension."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.formulas import escape_formula

Cell = str | int | float | None
Row = Sequence[Cell]
_EXCEL_CELL_CHARACTERS = 32_767


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or else `name_2` and so on. Case is no difference to a statistics package."""
    folded = {other.strip().casefold() for other in taken}
    candidate, number = name, 1
    while candidate.strip().casefold() in folded:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def delimited_line(row: Row, delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(
        escape_formula(cell) if isinstance(cell, str) else cell for cell in row
    )
    return line.getvalue()


def _delimited(delimiter: str) -> Callable[[Sequence[str], Sequence[Row]], bytes]:
    def encode(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
        text = "".join(delimited_line(row, delimiter) for row in [columns, *rows])
        # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
        return text.encode("ascii" if text.isascii() else "utf-8-sig")

    return encode


def _json_lines(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    keys: list[str] = []
    for column in columns:
        keys.append(distinct_name(column, keys) if column in keys else column)
    return "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows).encode()


def _workbook(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    import openpyxl  # slow to import, and seldom needed
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for row_number, row in enumerate([columns, *rows], 1):
        for column_number, value in enumerate(row, 1):
            if isinstance(value, str):
                # A workbook spells control characters as _x000B_ and the like.
                text = ILLEGAL_CHARACTERS_RE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
                sheet.cell(row_number, column_number, text).data_type = "s"  # never a formula
            else:
                sheet.cell(row_number, column_number, value)
    archive = io.BytesIO()
    book.save(archive)
    return archive.getvalue()


_ENCODERS = {
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".jsonl": _json_lines,
    ".xlsx": _workbook,
}


def check_exportable(path: Path, rows: Sequence[Row]) -> None:
    """Raise now what `export_table` would raise after the long wait for the scores."""
    suffix = path.suffix.lower()
    if suffix not in _ENCODERS:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(_ENCODERS)}.")
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: its folder does not exist.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"Cannot write {path}: it is a folder, or is read-only.")
    if suffix == ".xlsx" and any(
        isinstance(cell, str) and len(cell) > _EXCEL_CELL_CHARACTERS for row in rows for cell in row
    ):
        raise UserError(
            f"Cannot write {path}: a cell is longer than Excel's {_EXCEL_CELL_CHARACTERS:,} "
            "characters, and would be cut. Write a .csv file instead."
        )


def export_table(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> None:
    check_exportable(path, rows)
    write_for_user(path, _ENCODERS[path.suffix.lower()](columns, rows))
