"""CSV and TSV, in the dialects that spreadsheets, R and scripts write."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import check_size, filled
from cnstudio.files.headers import TOP_ROWS, Grid, Header, are_names, find_header, grid_of

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_FENCE = ["```"]  # the last line of a table that was copied from Markdown
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SPACED_BY_R = re.compile(r'"[^"\r\n]*"(?: "[^"\r\n]*")+[\r\n]')  # write.table's usual header
_QUOTED_FOR_ITS_QUOTES = re.compile(r'"(?:[^"]*+"")++[^"]*+"')


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    has_spaces: bool = False  # after each delimiter
    has_quotes: bool = True
    is_strict: bool = True

    def rows(self, content: str) -> Iterator[tuple[int, list[str]]]:
        """Each with the number of its first line, which is also what a csv.Error holds."""
        reader = csv.reader(
            (line[0] for line in _LINE.finditer(content)),
            delimiter=self.delimiter,
            skipinitialspace=self.has_spaces,
            quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
            strict=self.is_strict,
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise csv.Error(line) from None

    def top(self, content: str) -> list[list[str]]:
        rows = replace(self, is_strict=False).rows(content)
        return [cells for _, cells in islice(rows, TOP_ROWS)]


def parse_delimited(path: Path, content: str, names: Sequence[str]) -> Grid | None:
    """None if it is empty. `names` are the columns that are expected, folded."""
    csv.field_size_limit(max(len(content), csv.field_size_limit()))
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    delimiters = " " if _SPACED_BY_R.match(content) else dict.fromkeys(usual + _DELIMITERS)
    dialects = (_dialect(content, each) for each in delimiters)
    dialect = max(dialects, key=lambda each: _fit(each.top(content), names))
    if dialect.delimiter == "\t" and _is_unquoted(content, dialect, names):
        dialect = replace(dialect, has_quotes=False)
    try:
        return _grid(path, content, dialect, names)
    except csv.Error as error:
        line = error.args[0]
    try:  # R's write.table puts a backslash before a quotation mark in a cell
        return _grid(path, content.replace('\\"', '""'), dialect, names)
    except csv.Error:
        raise UserError(
            f"The row at line {line} of {path} has a stray quotation mark, so it is unclear where "
            "its cells end. Put the whole cell in quotation marks, and double those inside it."
        ) from None


def _dialect(content: str, delimiter: str) -> _Dialect:
    top = _Dialect(delimiter).top(content)
    if delimiter == "\t":
        return _Dialect(delimiter)
    after = [cell for cells in top for cell in cells[1:2] if cell]
    return _Dialect(
        delimiter, has_spaces=2 * sum(cell[0] == " " for cell in after) >= len(after) > 0
    )


def _fit(top: list[list[str]], names: Sequence[str]) -> tuple[bool, int, int, int]:
    """Best is a header that has an expected name, and then one that the most rows agree with."""
    header = find_header(top, names)
    if header is None:
        return False, 0, 0, 0
    width, matches = len(header.cells), len(header.matching(names))
    is_first = not any(map(filled, top[: header.row]))
    is_named = matches > 0 and width > 1 and (is_first or are_names(header.cells, names))
    agreeing = sum(len(cells) > 1 and not filled(cells[width:]) for cells in top[header.row :])
    return is_named, agreeing, matches, filled(header.cells)


def _is_unquoted(content: str, dialect: _Dialect, names: Sequence[str]) -> bool:
    """Scripts join cells with tabs as they are, so a quotation mark may only open speech.

    That is so if every line is then a whole row, and reading the marks fails or joins lines.
    """
    raw = replace(dialect, has_quotes=False)
    header = find_header(raw.top(content), names) if '"' in content else None
    if header is None or any(cell.startswith('"') for cell in header.cells):
        return False
    lines, width = 0, len(header.cells)
    for _, cells in islice(raw.rows(content), header.row, None):
        if filled(cells) and (len(cells) < width or filled(cells[width:])):
            return False
        if any(map(_QUOTED_FOR_ITS_QUOTES.fullmatch, cells)):
            return False
        lines += 1
    try:
        rows = sum(1 for _ in islice(dialect.rows(content), header.row, None))
    except csv.Error:
        return True
    return rows < lines and width > 1


def _grid(path: Path, content: str, dialect: _Dialect, names: Sequence[str]) -> Grid | None:
    top = dialect.top(content)
    header = find_header(top, names)
    if header is None:
        return None
    check_size(path, 1, len(header.cells))
    if _has_row_names(content, dialect, header, top):
        note = "Each row has one cell more than the header, so the first was read as its name."
        header = Header(["", *header.cells], [], header.row, header.row + 1, [note])
    elif len(header.cells) == 1:  # there is no delimiter, and so a comma belongs to the text
        dialect = replace(dialect, delimiter=_NO_DELIMITER, has_spaces=False)
    return grid_of(path, header, _body(path, content, dialect, header))


def _has_row_names(content: str, dialect: _Dialect, header: Header, top: list[list[str]]) -> bool:
    """R's write.table gives their column no header. A comma in every text would look alike."""
    rows = [cells for cells in top[header.row + 1 :] if filled(cells)]
    if not any(cells[-1] for cells in rows) or {*map(len, rows)} != {len(header.cells) + 1}:
        return False
    typed = replace(dialect, has_spaces=False, has_quotes=False).top(content)
    is_quoted = all(
        cells[0].startswith('"') for cells in typed[header.row : header.row + 2] if cells
    )
    is_counted = all(cells[0] == str(number) for number, cells in enumerate(rows, 1))
    has_phrases = dialect.has_spaces or any(cell[:1] == " " for cells in rows for cell in cells)
    return is_quoted or ((dialect.delimiter == "\t" or is_counted) and not has_phrases)


def _body(path: Path, content: str, dialect: _Dialect, header: Header) -> Iterator[list[str]]:
    width = len(header.cells)
    for line, cells in islice(dialect.rows(content), header.body, None):
        if filled(cells[width:]):
            raise UserError(
                f"Line {line} of {path} has {len(cells)} cells, and the header has {width}. "
                f"Put quotation marks around a text that holds {dialect.delimiter!r}."
            )
        # An empty row is layout, but a lone "" is a text that was left empty.
        if (any(map(str.strip, cells)) and cells != _FENCE) or (width == 1 and cells == [""]):
            yield cells
