"""Excel's .xlsx, read and written so that each cell stays as it was typed."""

import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from cnstudio.errors import UserError
from cnstudio.files.cells import Bare, Cell, Row
from cnstudio.files.decoding import read_file

_LIMIT_MEGABYTES = 50
_UNPACKED_LIMIT_MEGABYTES = 300
_PADDED_FORMAT = re.compile(r"(0+)(?:\.(0+))?")
# A spreadsheet shows these as they were typed. It would not "007", "1E5", or a 16th digit.
_PLAIN_NUMBER = re.compile(r"(?!-0(?:\.0+)?\Z)-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_MOST_DIGITS = 15
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden."""
    data = read_file(path, _LIMIT_MEGABYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > _UNPACKED_LIMIT_MEGABYTES * 1_000_000:
            raise UserError(
                f"{path} unpacks to over the limit of {_UNPACKED_LIMIT_MEGABYTES} MB. "
                "Split it into parts."
            )
        with warnings.catch_warnings(action="ignore"):  # about styles, and the like
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
                for data_only in (True, False)
            )
            return {
                sheet.title: _rows(sheet, formulas[sheet.title])
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            }
    except UserError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise UserError(
            f"{path} is damaged, has a password, or is not really an .xlsx file. "
            "Open it in your spreadsheet program and save a copy."
        ) from None


class _WriterInMemory(ExcelWriter):
    """openpyxl's own passes every text through a temporary file, and has no option not to."""

    def write_worksheet(self, ws: Any) -> None:
        WorksheetWriter(ws, sheet := io.BytesIO()).write()
        self._archive.writestr(ws.path[1:], sheet.getvalue())  # type: ignore[attr-defined]
        self.manifest.append(ws)


def encode_workbook(
    columns: Sequence[str], rows: Sequence[Row], title: str = "Scores", **more: Sequence[Row]
) -> bytes:
    """`more` are further sheets by title, each starting with its header."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    first: list[Row] = [columns, *rows]
    for name, lines in {title: first, **more}.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for row in lines:
            sheet.append([_written(sheet, value) for value in row])
    return workbook_bytes(book)


def workbook_bytes(book: openpyxl.Workbook) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        _WriterInMemory(book, archive).write_data()
    return data.getvalue()


def _rows(values: Any, formulas: Any) -> list[list[str]]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs record too few, and the rest would be dropped
    return [
        # A script's text that starts with "=" is saved as a formula that has no result.
        [
            _typed(formula if cell.value is None and cell.data_type != "str" else cell)
            for cell, formula in zip(*pair, strict=True)
        ]
        for pair in zip(values.rows, formulas.rows, strict=True)
    ]


def _typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        plain = str(int(value)) if value == int(value) else repr(value)
        if padding := _PADDED_FORMAT.fullmatch(cell.number_format):
            decimals = len(padding[2] or "")
            shown = f"{value:0{len(padding[0])}.{decimals}f}"
            plain = shown if float(shown) == value else plain
        return Bare(plain) if _PLAIN_NUMBER.fullmatch(plain) else plain
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else unescape(str(value)).encode(errors="replace").decode()


def _written(sheet: Any, value: Cell) -> Any:
    if not isinstance(value, str):
        return value
    number = _PLAIN_NUMBER.fullmatch(value)
    if number and sum(map(str.isdigit, value)) <= _MOST_DIGITS:
        cell = WriteOnlyCell(sheet, float(value) if number[1] else int(value))
        cell.number_format = f"0.{'0' * len(number[1])}" if number[1] else "0"
        return cell
    # A workbook spells control characters as _x000B_ and the like.
    text = _LOOKS_ESCAPED.sub("_x005F_", value)
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", text))
    cell.data_type = "s"  # never a formula
    return cell if value else None
