"""Writing a study's tables as CSV, XLSX or SPSS files, each with its codebook."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write, replacing, write_for_user
from cnstudio.files.cells import Cell, Row
from cnstudio.files.export import check_exportable, check_writable, export_table, stream_csv
from cnstudio.progress import Reporter, unreported
from cnstudio.study.export.logs import audit_table, log_table, schedule_table
from cnstudio.study.export.process import burst_table, key_table, pause_table
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.export.variables import StudyTable, TableInParts
from cnstudio.study.protocol.checks import check_pause_threshold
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
SPSS_ROWS = 10_000_000  # which are all in memory at once, and take about a gigabyte
_SPSS_TEXT_BYTES = 32_767
_SPSS_VALUE_BYTES = 120
_MEASURES = {"number": "scale", "rating": "ordinal"}


def check_shape(shape: str, *, with_text: bool) -> None:
    if shape == "keys" and not with_text:
        raise UserError("The keys spell out the texts, so they cannot be exported without them.")


def table_of(
    study: Study,
    shape: str,
    *,
    with_text: bool = True,
    pause: int | None = None,
    report: Reporter = unreported,
) -> TableInParts:
    """`pause` is a threshold in milliseconds, in place of the protocol's."""
    study.require_administrator()
    check_shape(shape, with_text=with_text)
    if pause is not None:
        check_pause_threshold(pause)
    makers: dict[str, Callable[[], StudyTable | TableInParts]] = {
        "long": lambda: long_table(study, with_text=with_text, pause=pause, report=report),
        "wide": lambda: wide_table(study, with_text=with_text, pause=pause, report=report),
        "keys": lambda: key_table(study),
        "pauses": lambda: pause_table(study, pause),
        "bursts": lambda: burst_table(study, pause),
        "schedule": lambda: schedule_table(study),
        "log": lambda: log_table(study),
        "audit": lambda: audit_table(study),
    }
    table = makers[shape]()
    return (
        TableInParts.of(table) if isinstance(table, StudyTable) else replace(table, report=report)
    )


def exporting_table(
    study: Study, path: Path | None, shape: str, table: TableInParts
) -> AbstractContextManager[None]:
    return exporting(study, path, f"{shape} table", table.holds)


def export_study(
    study: Study,
    path: Path,
    shape: str,
    *,
    with_text: bool = True,
    pause: int | None = None,
    report: Reporter = unreported,
) -> list[Path]:
    """Returns the files. A workbook has its codebook as a sheet, and the others beside them."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(FORMATS)}.")
    table = table_of(study, shape, with_text=with_text, pause=pause, report=report)
    rows, whole = _NotingCategories(table), []
    if suffix == ".sav":
        check_writable(path)
        whole = _columns(rows, path)
    else:
        check_exportable(path, table)
    with exporting_table(study, path, shape, table):
        if suffix == ".xlsx":
            from cnstudio.files.workbooks import encode_workbook  # slow to import

            explained = chain([_CODEBOOK_COLUMNS], _codebook(rows, with_codes=False))
            write_for_user(path, encode_workbook(table.columns, rows, "Data", Codebook=explained))
            return [path]
        if suffix == ".sav":
            _write_spss(rows, whole, path, study.name)
        else:
            stream_csv(path, table.columns, rows)
        beside = path.with_name(f"{path.name} codebook.csv")
        export_table(beside, _CODEBOOK_COLUMNS, [*_codebook(rows, with_codes=suffix == ".sav")])
    return [path, beside]


class _NotingCategories:
    """A table's rows. Only a value given under a draft of the protocol is new to its variable."""

    def __init__(self, table: TableInParts) -> None:
        self.table = table
        self._found: dict[int, set[Cell]] = {
            at: set() for at, each in enumerate(table.variables) if each.kind == "category"
        }

    def __iter__(self) -> Iterator[Row]:
        noted = list(self._found.items())
        for row in self.table:
            for at, found in noted:
                found.add(row[at])
            yield row

    def categories(self, at: int) -> list[str]:
        """Of a column, once the rows have been read."""
        found = sorted(str(cell) for cell in self._found[at] if cell is not None)
        return list(dict.fromkeys([*self.table.variables[at].categories, *found]))


def _codebook(rows: _NotingCategories, *, with_codes: bool) -> Iterator[Row]:
    for at, variable in enumerate(rows.table.variables):
        values = [f"{code:g} = {meaning}" for code, meaning in variable.values.items()]
        if variable.kind == "category":
            numbered = enumerate(rows.categories(at), 1)
            values = [f"{code} = {name}" if with_codes else name for code, name in numbered]
        yield [variable.name, variable.label, variable.kind, "; ".join(values)]


def _columns(rows: _NotingCategories, path: Path) -> list[list[Cell]]:
    """pyreadstat takes a table whole. Cells that are equal are one object, which keeps it small."""
    columns: list[list[Cell]] = [[] for _ in rows.table.variables]
    shared: dict[type, dict[Cell, Cell]] = defaultdict(dict)
    for count, row in enumerate(rows, 1):
        if count > SPSS_ROWS:
            raise UserError(
                f"Cannot write {path}: an export for SPSS may have up to {SPSS_ROWS:,} rows, and "
                "this table has more. Export it as CSV, which SPSS opens too."
            )
        for column, cell in zip(columns, row, strict=True):
            column.append(shared[type(cell)].setdefault(cell, cell))
    return columns


def _write_spss(rows: _NotingCategories, given: list[list[Cell]], path: Path, title: str) -> None:
    """Categories become numbers with labels, as SPSS's own procedures want them."""
    import pandas as pd  # slow to import
    import pyreadstat

    table = rows.table
    columns: dict[str, object] = {}
    labels, formats = {}, {}
    for at, variable in enumerate(table.variables):
        cells, given[at], values = given[at], [], variable.values
        if variable.kind == "text":
            texts = ["" if cell is None else str(cell) for cell in cells]
            if any(len(text.encode()) > _SPSS_TEXT_BYTES for text in set(texts)):
                raise UserError(f"Cannot write {path}: a text is too long for SPSS. Use .xlsx.")
            columns[variable.name] = pd.Series(texts, dtype=object)
            continue
        if variable.kind == "category":
            names = rows.categories(at)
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
                pd.DataFrame(columns, copy=False),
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
