"""The spreadsheet that a judge fills in, and reading it back."""

import io
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cnstudio.analysis.cells import fold, quoted
from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.rating.blinding import Mark, Ratings, judge_named
from cnstudio.analysis.rating.scales import Scale, scale_headed
from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.cells import Row
from cnstudio.files.export import check_exportable, export_table
from cnstudio.reports.apa import counted, listed

SHEET_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_TEXT_WIDTH = 90  # in characters


def check_new_sheet(path: Path) -> None:
    if path.suffix.lower() not in SHEET_KINDS:
        raise UserError(f"Cannot write {path}: end its name in {' or '.join(SHEET_KINDS)}.")
    if path.exists():
        raise UserError(f"{path} is there already, and may hold ratings. Choose another name.")


def write_sheet(path: Path, texts: Mapping[str, str], judge: str, scales: Sequence[Scale]) -> None:
    columns = ["judge", "code", "text", *(scale.heading for scale in scales)]
    rows: list[Row] = [[judge, code, text, *[None] * len(scales)] for code, text in texts.items()]
    check_exportable(path, rows)
    if path.suffix.lower() == ".xlsx":
        write_for_user(path, _workbook(columns, rows, scales))
    else:
        export_table(path, columns, rows)


def read_sheet(path: Path, codes: Collection[str], earlier: Ratings) -> tuple[Ratings, list[str]]:
    """Its ratings, and notes. Rows may be in any order, and an empty cell changes nothing."""
    # A rating such as 99 is refused below, as off its scale.
    sheet = replace(read_dataset(path, named=["judge", "code"]), unclear_codes={})
    scales = {name: scale for name in sheet.columns if (scale := scale_headed(fold(name)))}
    if not (scales and sheet.has("code") and sheet.has("judge")):
        raise UserError(
            f"{path.name} is not a rating sheet, which has the columns judge, code, and scales "
            "such as 'creativity (1-7)'."
        )
    ratings: Ratings = {}
    unknown, blank = set(), 0
    found = [fold(cell).upper() for cell in sheet.cells("code")]
    judges = sheet.labels("judge")
    if len(named := set(judges) - {None}) == 1:
        judges = [*named] * len(judges)
    spelt = {name: judge_named(name or "", earlier) for name in set(judges)}
    for name, scale in scales.items():
        for row, code, judge, value in zip(
            sheet.row_numbers, found, judges, sheet.numbers(name), strict=True
        ):
            mark = Mark(code, spelt[judge], scale.key)
            if math.isnan(value):
                blank += 1
            elif value not in range(1, scale.points + 1):
                raise UserError(
                    f"{path.name} has {value:g} for {scale.name} in data row {row}. A rating is a "
                    f"whole number from 1 to {scale.points}."
                )
            elif code not in codes:
                unknown.add(code)
            elif ratings.setdefault(mark, float(value)) != value:
                raise UserError(f"{path.name} has duplicate rows for {quoted(code)}, which differ.")
    if not ratings:
        why = "none of its codes belongs to these texts" if unknown else "it is still empty"
        raise UserError(f"{path.name} gives no ratings: {why}.")
    changed = sum(earlier.get(mark, value) != value for mark, value in ratings.items())
    who = listed(sorted({mark.judge for mark in ratings}))
    notes = [f"Read {counted(len(ratings), 'rating')} by {who} from {path.name}."]
    if blank:
        notes.append(f"Left empty: {counted(blank, 'cell')}.")
    if changed:
        notes.append(f"They replace {counted(changed, 'earlier rating')}.")
    if unknown:
        notes.append(
            "Left out, as their texts have been changed or erased, or the codes altered: "
            f"{listed([*map(quoted, sorted(unknown))], 5)}."
        )
    return ratings, notes


def _workbook(columns: list[str], rows: list[Row], scales: Sequence[Scale]) -> bytes:
    """Laid out for reading, and refusing a rating that is off the scale."""
    import openpyxl  # slow to import, and seldom needed
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    from cnstudio.files.workbooks import encode_workbook, workbook_bytes

    book = openpyxl.load_workbook(io.BytesIO(encode_workbook(columns, rows, "Ratings")))
    sheet = book.worksheets[0]
    for letter, width in zip(
        "ABCDEFGHIJ", [10, 16, _TEXT_WIDTH, *[17] * len(scales)], strict=False
    ):
        sheet.column_dimensions[letter].width = width
    for letter, scale in zip("DEFGHIJ", scales, strict=False):
        rule = DataValidation("whole", "1", str(scale.points), allow_blank=True)
        rule.prompt = f"{scale.question} 1 is very low, and {scale.points} very high."
        rule.error = f"Give a whole number from 1 to {scale.points}."
        rule.showInputMessage = rule.showErrorMessage = True
        rule.add(f"{letter}2:{letter}{len(rows) + 1}")
        sheet.add_data_validation(rule)
    for cells in sheet.iter_rows():
        for cell in cells:
            cell.alignment = Alignment(vertical="top", wrap_text=True)
            cell.font = Font(name="Calibri", size=11, bold=cell.row == 1)
    return workbook_bytes(book)
