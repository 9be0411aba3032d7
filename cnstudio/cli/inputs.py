"""Joining the files on a command line into one table of texts."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.documents import READABLE, read_document
from cnstudio.files.export import distinct_name
from cnstudio.files.tables import TABLE_SUFFIXES, Table, read_table

# A column's name, and which of that name it is in its table.
_Column = tuple[str, int]


def read_inputs(paths: Sequence[Path], text_column: str | None) -> Table:
    """Rows in input order. Unless the input is one table, a first column names each row's file."""
    tables = [_read(path, text_column) for path in paths]
    if len(tables) == 1 and tables[0].columns:
        return tables[0]
    joined = list(dict.fromkeys(column for table in tables for column in _columns(table)))
    rows = []
    for path, table in zip(paths, tables, strict=True):
        own, file = _columns(table), os.fsencode(path).decode(errors="replace")
        for row in table.rows:
            cells = dict(zip(own, row, strict=True))
            rows.append([file, *(cells.get(column, "") for column in joined)])
    names = [name for name, _ in joined]
    texts = [text for table in tables for text in table.texts]
    return Table([distinct_name("file", names), *names], rows, texts)


def _read(path: Path, text_column: str | None) -> Table:
    suffix = path.suffix.lower()
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the files in it, as in {path / '*.txt'}.")
    if suffix in TABLE_SUFFIXES:
        return read_table(path, text_column)
    if suffix in READABLE:
        return Table([], [[]], [read_document(path)])
    known = ", ".join(READABLE + TABLE_SUFFIXES)
    raise UserError(f"Cannot read {path}. Save it as one of {known} and try again.")


def _columns(table: Table) -> list[_Column]:
    seen: Counter[str] = Counter()
    columns = []
    for name in table.columns:
        columns.append((name, seen[name]))
        seen[name] += 1
    return columns
