"""Reading a table of texts. Its header is the row that names the text column."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import filled
from cnstudio.files.decoding import read_text_file
from cnstudio.files.formulas import unescape_formula
from cnstudio.files.json_lines import parse_json_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
USUAL_TEXT_COLUMNS = ("text", "story", "response", "abstract")
_LIMIT_MEGABYTES = 200
_DELIMITERS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 20
# The names of columns that Qualtrics adds, each with the label that it writes underneath.
_QUALTRICS_LABELS = {
    ("responseid", "response id"),
    ("responseid", "responseid"),
    ("startdate", "start date"),
    ("startdate", "startdate"),
    ("enddate", "end date"),
    ("recordeddate", "recorded date"),
    ("duration (in seconds)", "duration (in seconds)"),
    ("v1", "responseid"),
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]  # as typed, and as wide as `columns`
    texts: list[str]
    text_column: str = ""  # empty if the texts are whole documents
    notes: list[str] = field(default_factory=list)  # on what was left out

    def column(self, name: str) -> list[str]:
        matches = _matching(self.columns, [_fold(name)])
        if len(matches) != 1:
            raise UserError(_no_such_column("The input", f"named '{name}'", matches, self.columns))
        return [row[matches[0]] for row in self.rows]


@dataclass(frozen=True)
class _Header:
    """One way to read a file: with this delimiter or sheet, and this row as its header."""

    cells: list[str]
    labels: list[str]  # a survey's questions, by which a column may also be named
    read_body: Callable[[], Iterable[list[str]]]
    sheet: str = ""

    def matching(self, names: Sequence[str]) -> list[int]:
        return _matching(self.cells, names) or _matching(self.labels, names)


def read_table(path: Path, text_column: str | None = None, *, guess: bool = False) -> Table:
    """`guess` takes the wordiest column where it is unclear, for callers that show the choice."""
    names = [_fold(text_column)] if text_column else USUAL_TEXT_COLUMNS
    candidates = list(_possible_headers(path, column_is_named=bool(text_column)))
    if not candidates:
        raise UserError(f"{path} is empty.")
    named = [header for header in candidates if header.matching(names)]
    if len(sheets := dict.fromkeys(header.sheet for header in named)) > 1:
        raise UserError(
            f"{path} has texts in more than one sheet: {', '.join(sheets)}. "
            "Hide all but one, or save each as a file of its own."
        )
    header = max(named or candidates, key=lambda header: filled(header.cells))
    matches = header.matching(names)
    if len(matches) != 1 and not (guess and (matches or not text_column)):
        wanted = f"named '{text_column}'" if text_column else "that is clearly the text"
        problem = _no_such_column(str(path), wanted, matches, header.cells)
        raise UserError(f"{problem} Name one with --text-column.")
    rows = list(header.read_body())
    chosen = max(
        matches or range(len(header.cells)),
        key=lambda column: sum(row[column].count(" ") for row in rows),
    )
    texts = [row[chosen] for row in rows]
    if path.suffix.lower() in (".csv", ".tsv"):
        texts = list(map(unescape_formula, texts))
    return Table(header.cells, rows, texts, header.cells[chosen])


def read_columns(path: Path, expected: Sequence[str]) -> Table:
    """A table that need hold no texts. Its header is the row that has most of these names."""
    if path.exists() and path.suffix.lower() not in TABLE_SUFFIXES:
        raise UserError(f"Cannot read {path}. Save it as one of {', '.join(TABLE_SUFFIXES)}.")
    candidates = list(_possible_headers(path, column_is_named=True))
    if not candidates:
        raise UserError(f"{path} is empty.")
    names = [_fold(name) for name in expected]
    most = max(len(header.matching(names)) for header in candidates)
    best = [header for header in candidates if len(header.matching(names)) == most]
    if len(sheets := dict.fromkeys(header.sheet for header in best)) > 1:
        raise UserError(
            f"{path} has data in more than one sheet: {', '.join(sheets)}. "
            "Hide all but one, or save each as a file of its own."
        )
    header = max(best, key=(lambda header: filled(header.cells)) if most else _rows_named)
    return Table(header.cells, list(header.read_body()), [])


def _rows_named(header: _Header) -> tuple[int, int]:
    """How many rows it would be the header of. R and pandas leave one column without a name."""
    try:
        rows = list(header.read_body())
    except UserError:
        rows = []
    named = filled(header.cells)
    names_enough = named >= max(2, max(map(filled, rows), default=0) - 1)
    return len(rows) if names_enough else 0, named


def _no_such_column(where: str, wanted: str, matches: list[int], cells: Sequence[str]) -> str:
    found = ", ".join(f"'{' '.join(cell.split())[:40]}'" for cell in cells if cell.strip())
    how_many = "more than one" if matches else "no"
    return f"{where} has {how_many} column {wanted}. Its columns are {found}."


def _fold(name: str) -> str:
    return " ".join(name.split()).casefold()


def _matching(cells: Sequence[str], names: Sequence[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if _fold(cell) in names]


def _possible_headers(path: Path, *, column_is_named: bool) -> Iterator[_Header]:
    if path.suffix.lower() == ".xlsx":
        from cnstudio.files.workbooks import read_sheets  # slow to import, and seldom needed

        for sheet, rows in read_sheets(path).items():
            for cells, labels, body in _header_rows(rows, column_is_named):
                # A column without a name still has its cells.
                width = max(map(len, rows))
                yield _Header(
                    _padded(cells, width), labels, partial(_sheet_body, rows[body:], width), sheet
                )
        return
    content = read_text_file(path, _LIMIT_MEGABYTES)
    if path.suffix.lower() == ".jsonl":
        columns, records = parse_json_lines(path, content)
        if columns:
            yield _Header(columns, [], lambda: records)
        return
    csv.field_size_limit(max(len(content), csv.field_size_limit()))
    for delimiter in _DELIMITERS:
        lines = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter)
        for cells, labels, body in _header_rows(lines, column_is_named):
            yield _Header(
                cells, labels, partial(_delimited_body, path, content, delimiter, body, len(cells))
            )


def _header_rows(
    rows: Iterable[list[str]], column_is_named: bool
) -> Iterator[tuple[list[str], list[str], int]]:
    """Rows that are fuller than all above them, each with its labels and where its body starts.

    One that is only as full may be data, with "story" in a cell, unless the user named the column.
    """
    top = [*islice(rows, _ROWS_SEARCHED_FOR_HEADER), [], []]
    fullest = body = 0
    for number, cells in enumerate(top[:-2]):
        is_fuller = filled(cells) > fullest or (column_is_named and filled(cells) == fullest > 0)
        if number >= body and is_fuller:
            fullest = filled(cells)
            second, third = top[number + 1 : number + 3]
            if _is_import_ids(third):
                yield cells, second, (body := number + 3)
            elif _is_import_ids(second):
                yield cells, [], (body := number + 2)
            elif _has_qualtrics_labels(cells, second):
                yield cells, second, (body := number + 2)
            else:
                yield cells, [], number + 1


def _has_qualtrics_labels(names: Sequence[str], labels: Sequence[str]) -> bool:
    return any(
        (_fold(name), _fold(label)) in _QUALTRICS_LABELS
        for name, label in zip(names, labels, strict=False)
    )


def _is_import_ids(cells: Sequence[str]) -> bool:
    return filled(cells) > 0 and all(cell[2:10] == "ImportId" for cell in cells if cell.strip())


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def _sheet_body(rows: list[list[str]], width: int) -> Iterator[list[str]]:
    return (_padded(cells, width) for cells in rows if filled(cells))


def _delimited_body(
    path: Path, content: str, delimiter: str, start: int, width: int
) -> Iterator[list[str]]:
    # With one column there is no delimiter, and so a comma belongs to the text.
    delimiter = delimiter if width > 1 else "\0"
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, strict=True)
    line = 1
    try:
        for number, cells in enumerate(rows):
            # An empty row is layout, but a lone "" is a text that was left empty.
            if number >= start and (filled(cells) or (width == 1 and cells == [""])):
                if filled(cells[width:]):
                    raise UserError(
                        f"Line {line} of {path} has {len(cells)} cells, and the header has "
                        f"{width}. Put quotation marks around a text that holds {delimiter!r}."
                    )
                yield _padded(cells, width)
            line = rows.line_num + 1
    except csv.Error:
        raise UserError(
            f"The row at line {line} of {path} has a stray quotation mark, so it is unclear where "
            "its cells end. Put the whole cell in quotation marks, and double those inside it."
        ) from None
