"""Carrying over from a damaged library whatever its backup lacks."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from cnstudio.files.documents.styled import Styled
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.rows import add_snapshot, insert_draft, text_columns
from cnstudio.write.drafts.schema import checksum, read_leniently
from cnstudio.write.drafts.seals import SEALED_TABLES, is_sealed
from cnstudio.write.drafts.soundness import UNREADABLE

_Row = dict[str, Any]
_Tables = dict[str, list[tuple[_Row, bool]]]
_PAGE_COUNT = slice(28, 32)  # in the file's header
_NAME_CHARACTERS = 200
_MOST_OPENINGS = 2**31


def salvage(damaged: Path, database: Database) -> None:
    """Row by row, so that one unreadable row costs no other."""
    with closing(sqlite3.connect(damaged)) as source:
        as_it_is = _tables(source, database)
    with closing(sqlite3.connect(":memory:")) as source:
        source.deserialize(_with_first_page_of(database, damaged.read_bytes()))
        tables = max(as_it_is, _tables(source, database), key=_whole_rows)
    replaced: dict[int, Styled] = {}
    with database.atomic():
        for table, rows in tables.items():
            trusted = {row.get("id") for row, is_whole in rows if is_whole}
            for row, is_whole in sorted(rows, key=lambda pair: not pair[1]):
                with suppress(*UNREADABLE), database.atomic():
                    if is_whole:
                        _copy(database, table, row)
                    elif table == "drafts":
                        _rescue_draft(database, row, replaced, is_id_taken=row["id"] in trusted)
                    elif table == "snapshots":
                        _rescue_snapshot(database, row)
        for draft_id, text in replaced.items():  # last, or a copied snapshot could take its ID
            add_snapshot(database, draft_id, text, "Before a repair", automatic=True)


def _with_first_page_of(database: Database, image: bytes) -> bytes:
    """That page says where each table is, which never changes. Damage there would hide them all."""
    (size,) = database.execute("PRAGMA page_size").fetchone()
    page = bytearray(database.conn.serialize()[:size])
    page[_PAGE_COUNT] = bytes(4)  # SQLite then counts them itself
    return bytes(page) + image[size:]


def _tables(damaged: sqlite3.Connection, database: Database) -> _Tables:
    read_leniently(damaged)
    with suppress(*UNREADABLE):
        damaged.execute("PRAGMA writable_schema = ON")  # reads on in a file cut short
    return {table: list(_rows(damaged, database, table)) for table in SEALED_TABLES}


def _whole_rows(tables: _Tables) -> int:
    return sum(is_whole for rows in tables.values() for _, is_whole in rows)


def _rows(
    damaged: sqlite3.Connection, database: Database, table: str
) -> Iterator[tuple[_Row, bool]]:
    """Each with whether it is as it was written. Columns go by place: a name may be the damage."""
    columns = list(database.table(table).columns_dict)
    numbers = {number for (number,) in database.execute(f"SELECT rowid FROM {table}")}
    with suppress(*UNREADABLE):
        for (number,) in damaged.execute(f"SELECT rowid FROM {table} NOT INDEXED"):
            numbers.add(number)
    for number in sorted(numbers):
        row: _Row = {}
        is_whole = False
        with suppress(*UNREADABLE):
            found = damaged.execute(f"SELECT * FROM {table} WHERE rowid = ?", [number])
            row = dict(zip(columns, found.fetchone(), strict=False))
            if "id" in row:
                row["id"] = number
            if table != "drafts" or checksum(row["body"]) == row["checksum"]:
                is_whole = is_sealed(damaged, table, number)
        if row:
            yield row, is_whole


def _copy(database: Database, table: str, row: _Row) -> None:
    database.table(table).upsert(row, pk=database.table(table).pks[0])


def _rescue_draft(
    database: Database, row: _Row, replaced: dict[int, Styled], *, is_id_taken: bool
) -> None:
    """Its text is kept, and what else is plausible. A damaged text becomes another draft."""
    body = row["body"] if isinstance(row["body"], str) else row["body"].decode(errors="replace")
    text, name = Styled.from_stored(body, row.get("emphasis")), _name(row)
    drafts = database.table("drafts")
    known = next(drafts.rows_where("id = ?", [row["id"]]), None)
    if not body or (known and (known["body"] == body or known["checksum"] == row["checksum"])):
        return
    is_text_whole = checksum(body) == row["checksum"]
    if is_text_whole and known and not is_id_taken:
        replaced[row["id"]] = Styled.from_stored(known["body"], known["emphasis"])
        drafts.update(row["id"], text_columns(text))
    else:
        name = name if is_text_whole else f"{name or 'Draft'} (damaged)"
        draft_id = insert_draft(database, name, text, None if known else row["id"])
        is_in_order = isinstance(row["opened"], int) and abs(row["opened"]) < _MOST_OPENINGS
        fields = {"trashed": row["trashed"] == 1, "opened": row["opened"] if is_in_order else 0}
        drafts.update(draft_id, fields | {"modified": clock.read(row["modified"]).isoformat()})


def _rescue_snapshot(database: Database, row: _Row) -> None:
    text = Styled.from_stored(zlib.decompress(row["body"]).decode(), row.get("emphasis"))
    snapshots = database.table("snapshots")
    if not snapshots.count_where("id = ? AND body = ?", [row["id"], row["body"]]):
        fields = {"draft": row["draft"], "name": _name(row), "body": row["body"], "automatic": 0}
        fields |= {"taken": clock.read(row["taken"]).isoformat()}
        if not snapshots.count_where("id = ?", [row["id"]]):
            fields["id"] = row["id"]
        snapshots.insert(fields | {"emphasis": text.stored_emphasis()})


def _name(row: _Row) -> str:
    return row["name"][:_NAME_CHARACTERS] if isinstance(row["name"], str) else ""
