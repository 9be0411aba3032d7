"""Whether a library, or a backup of one, is as the app left it."""

import sqlite3
import zlib
from contextlib import closing
from datetime import datetime
from functools import cache
from pathlib import Path

from sqlite_utils import Database

from cnstudio.errors import UserError
from cnstudio.store.database import is_damage
from cnstudio.write.drafts.schema import FORMAT, checksum
from cnstudio.write.drafts.seals import are_seals_whole

# What reading a damaged file can raise. SQLite's own complaint may quote bytes that are no text.
UNREADABLE = (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError, zlib.error)
_WRITE_VERSION = slice(18, 19)  # in the header. Past 2, SQLite reads the file but never writes it.


def is_damaged(path: Path) -> bool:
    """A newer release's file is not, and nor is another program's: opening refuses those."""
    with path.open("rb") as file:
        header = file.read(_WRITE_VERSION.stop)
    try:
        with closing(sqlite3.connect(path)) as connection:
            return _is_damaged(connection, header)
    except UNREADABLE as error:
        if not is_damage(error):
            raise UserError(f"Could not open the draft library {path}: {error}.") from None
        return True


def is_sound_image(image: bytes) -> bool:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.deserialize(image or b"empty")  # no bytes at all would be a MemoryError
            return not _is_damaged(connection, image) and bool(_migrations_of(connection))
        except UNREADABLE:
            return False


def _is_damaged(connection: sqlite3.Connection, header: bytes) -> bool:
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        return True
    shape = _shape(connection)
    if not shape.keys() & {"drafts", "snapshots"}:
        return False
    applied, known = _migrations_of(connection), FORMAT.migration_names()
    has_known_shape = len(applied) <= len(known) and shape == _shape_after(len(applied))
    if set(applied) - set(known) and not has_known_shape:  # or else the strange name is the damage
        return False
    if applied != known[: len(applied)] or not has_known_shape:
        return True
    texts = connection.execute("SELECT body, checksum FROM drafts")
    if header[_WRITE_VERSION] > b"\2" or any(checksum(body) != stored for body, stored in texts):
        return True
    if "seals" in shape:
        return not are_seals_whole(connection)
    _read_unsealed(connection)
    return False


def _read_unsealed(connection: sqlite3.Connection) -> None:
    """Raises for damage from before rows had seals, which sealing would make permanent."""
    for _, *times in connection.execute("SELECT name, created, modified FROM drafts"):
        for time in times:
            datetime.fromisoformat(time)
    for _, taken, body in connection.execute("SELECT name, taken, body FROM snapshots"):
        datetime.fromisoformat(taken)
        zlib.decompress(body)


def _migrations_of(connection: sqlite3.Connection) -> tuple[str, ...]:
    rows = connection.execute(
        "SELECT name, applied_at FROM _sqlite_migrations WHERE migration_set = ? ORDER BY id",
        [FORMAT.migrations.name],
    )
    return tuple(name for name, _ in rows)


@cache
def _shape_after(count: int) -> dict[str, object]:
    with Database(memory=True, execute_plugins=False) as database:
        FORMAT.migrations.apply(database, stop_before=FORMAT.migration_names()[count:])
        return _shape(database.conn)


def _shape(connection: sqlite3.Connection) -> dict[str, object]:
    """Each table's columns and keys, however the statement that made it was spelt."""
    tables = connection.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name != '_sqlite_migrations'"
        " AND name NOT LIKE 'sqlite%'"
    )
    return {
        name: [
            connection.execute(f"SELECT * FROM pragma_{part}(?)", [name]).fetchall()
            for part in ("table_info", "foreign_key_list")
        ]
        for (name,) in tables.fetchall()
    }
