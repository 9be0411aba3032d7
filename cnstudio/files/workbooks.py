"""Writing Excel's .xlsx, so that each cell stays as it was typed."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from cnstudio.files.cells import PLAIN_NUMBER, Cell, Row

_MOST_DIGITS = 15
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class _RowsWriter(WorksheetWriter):
    """Of a sheet whose rows are written as they come, so that it never holds them all."""

    def write_dimensions(self) -> None:
        """They are not known yet, and need not be given."""

    def rows(self) -> Iterator[tuple[int, list[Any]]]:  # type: ignore[override]
        sheet: Any = self.ws
        for number, row in enumerate(sheet.coming_rows, 1):
            cells = [_written(sheet, value) for value in row]
            for column, cell in enumerate(cells, 1):
                cell.row, cell.column = number, column
            yield number, cells


class _WriterInMemory(ExcelWriter):
    """openpyxl's own passes every text through a temporary file, and has no option not to."""

    def write_worksheet(self, ws: Any) -> None:
        writer = _RowsWriter if hasattr(ws, "coming_rows") else WorksheetWriter
        with self._archive.open(ws.path[1:], "w") as sheet:  # type: ignore[attr-defined]
            writer(ws, sheet).write()
        self.manifest.append(ws)


def encode_workbook(
    columns: Sequence[str], rows: Iterable[Row], title: str = "Scores", **more: Iterable[Row]
) -> bytes:
    """`more` are further sheets by title, each starting with its header."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    first: Iterable[Row] = chain([columns], rows)
    for name, lines in {title: first, **more}.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        sheet.coming_rows = lines
    return workbook_bytes(book)


def workbook_bytes(book: openpyxl.Workbook) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        _WriterInMemory(book, archive).write_data()
    return data.getvalue()


def _written(sheet: Any, value: Cell) -> Any:
    if not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    number = PLAIN_NUMBER.fullmatch(value)
    if number and sum(map(str.isdigit, value)) <= _MOST_DIGITS:
        cell = WriteOnlyCell(sheet, float(value) if number[1] else int(value))
        cell.number_format = f"0.{'0' * len(number[1])}" if number[1] else "0"
        return cell
    # A workbook spells control characters as _x000B_ and the like.
    text = _LOOKS_ESCAPED.sub("_x005F_", value)
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", text))
    cell.data_type = "s"  # never a formula
    return cell if value else WriteOnlyCell(sheet)
