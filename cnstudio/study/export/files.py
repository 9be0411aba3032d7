"""Writing a study's tables as CSV, XLSX or SPSS files, each with its codebook."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write, replacing, write_for_user
from cnstudio.files.cells import Cell, Row
from cnstudio.files.export import check_exportable, check_writable, export_table
from cnstudio.study.export.logs import audit_table, log_table, schedule_table
from cnstudio.study.export.process import burst_table, key_table, pause_table
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.export.variables import StudyTable
from cnstudio.study.protocol.checks import check_pause_threshold
from cnstudio.study.protocol.codebook import PARTICIPANT, Variable
from cnstudio.study.storage.export_log import exporting
from cnstudio.study.storage.study import Study

SHAPES = {
    "long": "Long: a row for each trial",
    "wide": "Wide: a row for each participant",
    "keys": "Keys: a row for each key and edit",
    "pauses": "Pauses: a row for each, with where it fell",
    "bursts": "Bursts: a row for each P-burst and R-burst",
    "schedule": "Schedule: each ID's arm and order of visits",
    "log": "Log: exclusions, deviations and other events",
    "audit": "Audit trail: who did what, and when",
}
FORMATS = {".csv": "CSV", ".xlsx": "Excel", ".sav": "SPSS"}
_CODEBOOK_COLUMNS = ("variable", "label", "type", "values")
_SPSS_TEXT_BYTES = 32_767
_SPSS_VALUE_BYTES = 120
_MEASURES = {"number": "scale", "rating": "ordinal"}


def check_shape(shape: str, *, with_text: bool) -> None:
    if shape == "keys" and not with_text:
        raise UserError("The keys spell out the texts, so they cannot be exported without them.")


def table_of(
    study: Study, shape: str, *, with_text: bool = True, pause: int | None = None
) -> StudyTable:
    """`pause` is a threshold in milliseconds, in place of the protocol's."""
    study.require_administrator()
    check_shape(shape, with_text=with_text)
    if pause is not None:
        check_pause_threshold(pause)
    makers: dict[str, Callable[[], StudyTable]] = {
        "long": lambda: long_table(study, with_text=with_text, pause=pause),
        "wide": lambda: wide_table(study, with_text=with_text, pause=pause),
        "keys": lambda: key_table(study),
        "pauses": lambda: pause_table(study, pause),
        "bursts": lambda: burst_table(study, pause),
        "schedule": lambda: schedule_table(study),
        "log": lambda: log_table(study),
        "audit": lambda: audit_table(study),
    }
    return makers[shape]()


def exporting_table(
    study: Study, path: Path | None, shape: str, table: StudyTable
) -> AbstractContextManager[None]:
    place = table.columns.index(PARTICIPANT.name)
    holds = {str(row[place]) for row in table.rows if row[place]}
    return exporting(study, path, f"{shape} table", holds)


def export_study(
    study: Study, path: Path, shape: str, *, with_text: bool = True, pause: int | None = None
) -> list[Path]:
    """Returns the files. A workbook has its codebook as a sheet, and the others beside them."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(FORMATS)}.")
    table = table_of(study, shape, with_text=with_text, pause=pause)
    if suffix == ".sav":
        check_writable(path)
    else:
        check_exportable(path, table.rows)
    codebook = _codebook(table, with_codes=suffix == ".sav")
    with exporting_table(study, path, shape, table):
        if suffix == ".xlsx":
            from cnstudio.files.workbooks import encode_workbook  # slow to import

            explained: list[Row] = [_CODEBOOK_COLUMNS, *codebook]
            book = encode_workbook(table.columns, table.rows, "Data", Codebook=explained)
            write_for_user(path, book)
            return [path]
        if suffix == ".sav":
            _write_spss(table, path, study.name)
        else:
            export_table(path, table.columns, table.rows)
        beside = path.with_name(f"{path.name} codebook.csv")
        export_table(beside, _CODEBOOK_COLUMNS, codebook)
    return [path, beside]


def _categories(variable: Variable, cells: list[Cell]) -> list[str]:
    """Only a value that was given under a draft of the protocol can be new to the variable."""
    found = sorted({str(cell) for cell in cells if cell is not None})
    return list(dict.fromkeys([*variable.categories, *found]))


def _columns(table: StudyTable) -> list[tuple[Variable, list[Cell]]]:
    return [(each, [row[at] for row in table.rows]) for at, each in enumerate(table.variables)]


def _codebook(table: StudyTable, *, with_codes: bool) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for variable, cells in _columns(table):
        values = [f"{code:g} = {meaning}" for code, meaning in variable.values.items()]
        if variable.kind == "category":
            numbered = enumerate(_categories(variable, cells), 1)
            values = [f"{code} = {name}" if with_codes else name for code, name in numbered]
        rows.append([variable.name, variable.label, variable.kind, "; ".join(values)])
    return rows


def _write_spss(table: StudyTable, path: Path, title: str) -> None:
    """Categories become numbers with labels, as SPSS's own procedures want them."""
    import pandas as pd  # slow to import
    import pyreadstat

    columns: dict[str, object] = {}
    labels, formats = {}, {}
    for variable, cells in _columns(table):
        values = variable.values
        if variable.kind == "text":
            texts = ["" if cell is None else str(cell) for cell in cells]
            if any(len(text.encode()) > _SPSS_TEXT_BYTES for text in texts):
                raise UserError(f"Cannot write {path}: a text is too long for SPSS. Use .xlsx.")
            columns[variable.name] = pd.Series(texts, dtype=object)
            continue
        if variable.kind == "category":
            names = _categories(variable, cells)
            values = dict(enumerate(names, 1))
            cells = [None if cell is None else names.index(str(cell)) + 1 for cell in cells]
        columns[variable.name] = pd.Series(cells, dtype=float)
        formats[variable.name] = "F12.6" if any(isinstance(c, float) for c in cells) else "F8.0"
        if values:
            labels[variable.name] = {
                code: _cut(name, _SPSS_VALUE_BYTES) for code, name in values.items()
            }
    with explaining_write(path), replacing(path) as partial:
        try:
            pyreadstat.write_sav(
                pd.DataFrame(columns),
                partial,
                file_label=_cut(title, 64),
                column_labels=[_cut(each.label, 255) for each in table.variables],
                variable_value_labels=labels,
                variable_format=formats,
                variable_measure={
                    each.name: _MEASURES.get(each.kind, "nominal") for each in table.variables
                },
                row_compress=True,
            )
        except (pyreadstat.PyreadstatError, pyreadstat.ReadstatError) as error:
            raise UserError(f"Could not write {path}: {error}.") from None


def _cut(label: str, most_bytes: int) -> str:
    """To SPSS's limits. The codebook has it whole."""
    return " ".join(label.split()).encode()[:most_bytes].decode(errors="ignore")
