"""Joining documents, folders and tables into one table of texts."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import check_size, filled, folded, matching
from cnstudio.files.documents import READABLE, read_document
from cnstudio.files.export import distinct_name
from cnstudio.files.folders import files_under, matching_paths
from cnstudio.files.tables import TABLE_SUFFIXES, USUAL_TEXT_COLUMNS, Table, read_table

INPUT_SUFFIXES = READABLE + TABLE_SUFFIXES
_NAMED_IN_A_NOTE = 3
_LINE_END = re.compile(r"[\u2028\u2029]")
# A column's name in lower case, and which of that name it is in its table.
_Column = tuple[str, int]


def read_inputs(paths: Sequence[Path], text_column: str | None, *, guess: bool = False) -> Table:
    """Rows in input order. Unless the input is one table, a first column names each row's file."""
    files, notes = _expand(paths)
    tables = [_read(file, text_column, guess) for file in files]
    if len(tables) == 1 and tables[0].columns:
        return replace(tables[0], notes=[*notes, *tables[0].notes])
    told: dict[str, list[str]] = {}
    for path, table in zip(files, tables, strict=True):
        for note in table.notes:
            told.setdefault(note, []).append(path.name)
    notes += [f"{_a_few(names)}: {note}" for note, names in told.items()]
    joined: dict[_Column, str] = {}
    for table in tables:
        for column, name in zip(_columns(table), table.columns, strict=True):
            joined.setdefault(column, name)
    check_size("The input", sum(len(table.rows) for table in tables), len(joined))
    rows = []
    for path, table in zip(files, tables, strict=True):
        own, file = _columns(table), os.fsencode(path).decode(errors="replace")
        for row in table.rows:
            cells = dict(zip(own, row, strict=True))
            rows.append([file, *(cells.get(column, "") for column in joined)])
    names = list(joined.values())
    texts = [text for table in tables for text in table.texts]
    used = [table.text_column for table in tables if table.text_column]
    if len({name.casefold() for name in used}) > 1:
        notes.append(f"The texts come from different columns: {', '.join(dict.fromkeys(used))}.")
    named = next(iter(used), "")
    return Table([distinct_name("file", names), *names], rows, texts, named, notes)


def _expand(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    files, notes = [], []
    for path in (match for typed in paths for match in matching_paths(typed)):
        if not path.is_dir():
            files.append(path)
            continue
        found = files_under(path)
        documents = [file for file in found if file.suffix.lower() in READABLE]
        if not documents:
            raise UserError(f"The folder {path} holds no document: {', '.join(READABLE)}.")
        files += documents
        if others := [file.name for file in found if file.suffix.lower() not in READABLE]:
            notes.append(f"Left out of {path}, as they are not documents: {_a_few(others)}.")
    return files, notes


def _a_few(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_IN_A_NOTE
    return ", ".join(names[:_NAMED_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")


def _read(path: Path, text_column: str | None, guess: bool) -> Table:
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return read_table(path, text_column, guess=guess)
    if suffix in READABLE:
        text = read_document(path)
        if suffix != ".txt" or not _opens_with_header(text, text_column):
            return Table([], [[]], [text])
        table = read_table(path, text_column, guess=guess)
        return replace(table, notes=["It has a header, so it was read as a table.", *table.notes])
    if not path.exists():
        raise UserError(f"Could not read {path}: No such file or directory.")
    raise UserError(f"Cannot read {path}. Save it as one of {', '.join(INPUT_SUFFIXES)}.")


def _opens_with_header(text: str, text_column: str | None) -> bool:
    """Excel and R save a table with tabs as .txt."""
    cells = [cell.strip('"') for cell in _LINE_END.split(text, maxsplit=1)[0].split("\t")]
    names = [folded(text_column)] if text_column else USUAL_TEXT_COLUMNS
    return filled(cells) > 1 and bool(matching(cells, names))


def _columns(table: Table) -> list[_Column]:
    seen: Counter[str] = Counter()
    columns = []
    for name in (name.strip().casefold() for name in table.columns):
        columns.append((name, seen[name]))
        seen[name] += 1
    return columns
