"""Reading a table of texts. Its header is the row that names the text column."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.files.formulas import unescape_formula

TABLE_SUFFIXES = (".csv", ".tsv")
USUAL_TEXT_COLUMNS = ("text", "story", "response", "abstract")
_LIMIT_MEGABYTES = 200
_DELIMITERS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 20


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]  # as typed, and as wide as `columns`
    texts: list[str]


@dataclass(frozen=True)
class _Header:
    delimiter: str
    row: int
    cells: list[str]


def read_table(path: Path, text_column: str | None = None) -> Table:
    content = read_text_file(path, _LIMIT_MEGABYTES)
    csv.field_size_limit(max(len(content), csv.field_size_limit()))
    names = [_fold(text_column)] if text_column else USUAL_TEXT_COLUMNS
    candidates = [
        header
        for each in _DELIMITERS
        for header in _possible_headers(content, each, column_is_named=bool(text_column))
    ]
    if not candidates:
        raise UserError(f"{path} is empty.")
    named = [header for header in candidates if _matching(header.cells, names)]
    header = max(named or candidates, key=lambda header: _filled(header.cells))
    matches = _matching(header.cells, names)
    if len(matches) != 1:
        wanted = f"named '{text_column}'" if text_column else "that is clearly the text"
        found = ", ".join(f"'{cell[:40]}'" for cell in header.cells if cell.strip())
        raise UserError(
            f"{path} has {'more than one' if matches else 'no'} column {wanted}. "
            f"Its columns are {found}. Name one with --text-column."
        )
    rows = list(_body(path, content, header))
    return Table(header.cells, rows, [unescape_formula(row[matches[0]]) for row in rows])


def _fold(name: str) -> str:
    return " ".join(name.split()).casefold()


def _matching(cells: Sequence[str], names: Sequence[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if _fold(cell) in names]


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _possible_headers(content: str, delimiter: str, *, column_is_named: bool) -> Iterator[_Header]:
    """Rows that are fuller than all above them, which can then be titles or blank.

    One that is only as full may be data, with "story" in a cell, unless the user named the column.
    """
    fullest = 0
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter)
    for number, cells in enumerate(islice(rows, _ROWS_SEARCHED_FOR_HEADER)):
        if _filled(cells) > fullest or (column_is_named and _filled(cells) == fullest > 0):
            fullest = _filled(cells)
            yield _Header(delimiter, number, cells)


def _body(path: Path, content: str, header: _Header) -> Iterator[list[str]]:
    width = len(header.cells)
    # With one column there is no delimiter, and so a comma belongs to the text.
    delimiter = header.delimiter if width > 1 else "\0"
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, strict=True)
    line = 1
    try:
        for number, cells in enumerate(rows):
            # An empty row is layout, but a lone "" is a text that was left empty.
            if number > header.row and (_filled(cells) or (width == 1 and cells == [""])):
                if _filled(cells[width:]):
                    raise UserError(
                        f"Line {line} of {path} has {len(cells)} cells, and the header has "
                        f"{width}. Put quotation marks around a text that holds {delimiter!r}."
                    )
                yield (cells + [""] * width)[:width]
            line = rows.line_num + 1
    except csv.Error:
        raise UserError(
            f"The row at line {line} of {path} has a stray quotation mark, so it is unclear where "
            "its cells end. Put the whole cell in quotation marks, and double those inside it."
        ) from None
