"""A hash of every row of the library. SQLite checks its own structure, but no value within it."""

import hashlib
import sqlite3
import zlib

SEALED_TABLES = ("drafts", "snapshots", "dismissed", "sources", "words", "settings")


def seal_all(connection: sqlite3.Connection) -> None:
    """A migration that changes a sealed table must end with this."""
    connection.execute("DELETE FROM seals")
    connection.executemany("INSERT INTO seals VALUES (?)", [(s,) for s in _computed(connection)])


def keep_sealed(connection: sqlite3.Connection) -> None:
    """From now on, on this connection. A row that was damaged stays so, whatever changes it."""
    _define_function(connection)
    for table in SEALED_TABLES:
        old, new = (_expression(connection, table, row) for row in ("old", "new"))
        for event, statement in (
            ("INSERT", f"INSERT OR IGNORE INTO seals VALUES ({new})"),
            ("UPDATE", f"UPDATE seals SET seal = {new} WHERE seal = {old}"),
            ("DELETE", f"DELETE FROM seals WHERE seal = {old}"),
        ):
            connection.execute(
                f"CREATE TEMP TRIGGER seal_{table}_{event} AFTER {event} ON main.{table}"
                f" BEGIN {statement}; END"
            )


def are_seals_whole(connection: sqlite3.Connection) -> bool:
    """No row has changed, come or gone behind the app's back."""
    stored = {seal for (seal,) in connection.execute("SELECT seal FROM seals")}
    return stored == _computed(connection)


def is_sealed(connection: sqlite3.Connection, table: str, row_id: int) -> bool:
    _define_function(connection)
    seal = _expression(connection, table, table)
    query = f"SELECT 1 FROM {table} JOIN seals ON seal = {seal} WHERE {table}.rowid = ?"
    return connection.execute(query, [row_id]).fetchone() is not None


def _computed(connection: sqlite3.Connection) -> set[int]:
    _define_function(connection)
    queries = (f"SELECT {_expression(connection, t, t)} FROM {t}" for t in SEALED_TABLES)
    return {seal for query in queries for (seal,) in connection.execute(query)}


def _expression(connection: sqlite3.Connection, table: str, row: str) -> str:
    """A draft's text is left to its checksum, or each save would read it twice more."""
    names = [name for _, name, *_ in connection.execute(f"PRAGMA main.table_info({table})")]
    values = (f'{row}."{name}"' for name in names if (table, name) != ("drafts", "body"))
    parts = (f"CAST(typeof({value}) AS BLOB), CAST({value} AS BLOB)" for value in values)
    return f"seal(CAST('{table}' AS BLOB), {', '.join(parts)})"


def _define_function(connection: sqlite3.Connection) -> None:
    connection.create_function("seal", -1, _seal, deterministic=True)


def _seal(*values: bytes | None) -> int:
    checksums = b"".join(zlib.crc32(value or b"").to_bytes(4) for value in values)
    return int.from_bytes(hashlib.blake2b(checksums, digest_size=8).digest(), signed=True)
