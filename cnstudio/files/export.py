"""Writing a table of results, in the format of the file's extension."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write, replacing, write_for_user
from cnstudio.files.cells import Row
from cnstudio.files.folders import matching_paths
from cnstudio.files.formulas import escape_formula
from cnstudio.files.json_lines import encode_json_lines

_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*…]+')
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # with any extension
_MARKED = "utf-8-sig"  # without a byte order mark, Excel takes UTF-8 for a legacy encoding
_EXCEL_CELL_CHARACTERS = 32_767
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384  # below the header


def file_name_from(title: str) -> str:
    """Without what some system forbids. It may be empty."""
    name = _NOT_IN_A_FILE_NAME.sub("", title).strip(". ")
    return f"_{name}" if WINDOWS_DEVICE.fullmatch(name.partition(".")[0].rstrip()) else name


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or else `name_2` and so on. Case is no difference to a statistics package."""
    folded = {other.strip().casefold() for other in taken}
    candidate, number = name, 1
    while candidate.strip().casefold() in folded:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def unique_names(columns: Sequence[str]) -> list[str]:
    """For a format that cannot have two columns of one name."""
    names: list[str] = []
    for column in columns:
        names.append(distinct_name(column, [*columns, *names]) if column in names else column)
    return names


def write_delimited(file: TextIO, rows: Iterable[Row], delimiter: str = ",") -> None:
    csv.writer(file, delimiter=delimiter).writerows(
        # Most cells begin as no formula can, and are spared the search.
        [escape_formula(c) if isinstance(c, str) and not c[:1].isalnum() else c for c in row]
        for row in rows
    )


def delimited_line(row: Row, delimiter: str = ",") -> str:
    write_delimited(line := io.StringIO(), [row], delimiter)
    return line.getvalue()


def stream_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """For more rows than memory should hold. They may be gone through twice."""
    check_writable(path)
    if path.exists() and not path.is_file():  # a pipe cannot be written again
        export_table(path, columns, list(rows))
        return
    with explaining_write(path), replacing(path) as unfinished:

        def write(encoding: str) -> None:
            with unfinished.open("w", encoding=encoding, newline="") as file:
                write_delimited(file, chain([columns], rows))

        try:
            write("ascii")
        except UnicodeEncodeError:
            write(_MARKED)


def _delimited(delimiter: str, columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    write_delimited(file := io.StringIO(), [columns, *rows], delimiter)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else _MARKED)


def _json_lines(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    return encode_json_lines(unique_names(columns), rows)


def _workbook(columns: Sequence[str], rows: Sequence[Row]) -> bytes:
    from cnstudio.files.workbooks import encode_workbook  # slow to import, and seldom needed

    return encode_workbook(columns, rows)


_ENCODERS: dict[str, Callable[[Sequence[str], Sequence[Row]], bytes]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".jsonl": _json_lines,
    ".xlsx": _workbook,
}


def check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: its folder does not exist.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"Cannot write {path}: it is a folder, or is read-only.")


def check_exportable(path: Path, rows: Iterable[Row], inputs: Sequence[Path] = ()) -> None:
    """Raise now what `export_table` would raise after the long wait for the scores."""
    suffix = path.suffix.lower()
    if suffix not in _ENCODERS:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(_ENCODERS)}.")
    files = (file for typed in inputs for file in matching_paths(typed))
    if path.exists() and any(file.exists() and path.samefile(file) for file in files):
        raise UserError(f"{path} is one of the inputs. Write the scores to another file.")
    check_writable(path)
    for count, row in enumerate(rows if suffix == ".xlsx" else (), 1):
        if count > _EXCEL_ROWS or len(row) > _EXCEL_COLUMNS:
            raise UserError(f"Cannot write {path}: the table is too large for Excel. Write .csv.")
        if any(isinstance(cell, str) and len(cell) > _EXCEL_CELL_CHARACTERS for cell in row):
            raise UserError(
                f"Cannot write {path}: a cell is longer than Excel's {_EXCEL_CELL_CHARACTERS:,} "
                "characters, and would be cut. Write a .csv file instead."
            )


def export_table(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> None:
    check_exportable(path, rows)
    write_for_user(path, _ENCODERS[path.suffix.lower()](columns, rows))
