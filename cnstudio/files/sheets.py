"""Reading a workbook (.xlsx, .xls or .ods), so that each cell is as it was typed."""

import io
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from cnstudio.errors import UserError
from cnstudio.files.cells import PLAIN_NUMBER, Bare, as_typed
from cnstudio.files.decoding import read_file
from cnstudio.files.sheet_details import Details, check_extent, read_details

_LIMIT_MEGABYTES = 50


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, without the columns that are empty."""
    data = read_file(path, _LIMIT_MEGABYTES)
    try:
        details = read_details(path, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(path, book, sheet.name, details.get(sheet.name, Details()))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (UserError, KeyboardInterrupt):
        raise
    except BaseException:  # a panic in calamine is no Exception, and cannot be imported
        raise UserError(
            f"{path} is damaged, has a password, or is not really an {path.suffix} file. "
            "Open it in your spreadsheet program and save a copy."
        ) from None


def _rows(path: Path, book: CalamineWorkbook, title: str, details: Details) -> list[list[str]]:
    check_extent(path, title, *details.extent)
    sheet = book.get_sheet_by_name(title, load_merged_cells=details.merged is None)
    last_row, last_column = sheet.end or (0, 0)
    check_extent(path, title, last_row + 1, last_column + 1)
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [
        {place: _typed(value) for place, value in enumerate(row) if value != ""} for row in values
    ]
    rows += [{} for _ in range(len(rows), details.extent[0])]
    for (row, place), formula in details.formulas.items():
        rows[row][place] = formula
    for (row, place), zeros in details.zeros.items():
        rows[row][place] = _with_zeros(rows[row].get(place, ""), zeros)
    # A cell that is merged down belongs to each of its rows, if they hold anything else.
    merged = sheet.merged_cell_ranges if details.merged is None else details.merged
    for (top, place), (bottom, _) in merged:
        if top < len(rows) and place in rows[top]:
            for cells in filter(None, rows[top + 1 : bottom + 1]):
                cells[place] = rows[top][place]
    used = sorted({place for cells in rows for place, cell in cells.items() if cell.strip()})
    return [[cells.get(place, "") for place in used] if cells else [] for cells in rows]


def _typed(value: object) -> str:
    return value.value if isinstance(value, CellError) else as_typed(value)


def _with_zeros(cell: str, zeros: str) -> str:
    """7 in the format 000 was typed as 007."""
    if not isinstance(cell, Bare):
        return cell
    padded = f"{float(cell):0{len(zeros)}.{len(zeros.partition('.')[2])}f}"
    if float(padded) != float(cell):
        return cell
    return Bare(padded) if PLAIN_NUMBER.fullmatch(padded) else padded
