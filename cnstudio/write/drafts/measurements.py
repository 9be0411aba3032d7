"""A draft's cached measurements, in a file of their own that can be lost without harm."""

import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.store.database import Format, delete_database, open_database, read_database

if TYPE_CHECKING:
    from sqlite_utils import Database

_FORMAT = Format("cache", "measurements")


@_FORMAT.migration
def create_measurements(database: "Database") -> None:
    columns = {"key": bytes, "width": int, "checksum": int, "floats": bytes}
    database.table("measurements").create(columns, pk="key")


@dataclass(frozen=True)
class Changes:
    file: Path
    added: dict[bytes, Floats]
    removed: set[bytes]


def read_all(file: Path) -> list[tuple[bytes, Floats]]:
    return [(key, np.frombuffer(floats, f"<f{width}")) for key, width, floats in _sound_rows(file)]


def read_keys(file: Path) -> set[bytes]:
    return {key for key, _, _ in _sound_rows(file)}


def apply(changes: Changes) -> None:
    """A file that cannot be written is dropped, which also frees a full disk for the draft."""
    if not (changes.added or changes.removed):
        return
    rows = []
    for key, values in changes.added.items():
        floats = values.astype(f"<f{values.itemsize}").tobytes()
        rows.append((key, values.itemsize, _checksum(key, values.itemsize, floats), floats))
    try:
        changes.file.parent.mkdir(0o700, exist_ok=True)  # a text can be guessed from these
        with closing(open_database(changes.file, _FORMAT)) as database, database.atomic():
            gone = [(key,) for key in changes.removed]
            database.conn.executemany("DELETE FROM measurements WHERE key = ?", gone)
            database.conn.executemany("REPLACE INTO measurements VALUES (?, ?, ?, ?)", rows)
    except (UserError, OSError, sqlite3.Error):
        with suppress(OSError):
            delete_database(changes.file)


def _sound_rows(file: Path) -> list[tuple[bytes, int, bytes]]:
    try:
        with closing(read_database(file, _FORMAT)) as database:
            rows = database.execute("SELECT key, width, floats, checksum FROM measurements")
            return [row[:3] for row in rows if _checksum(*row[:3]) == row[3]]
    except (UserError, sqlite3.Error, TypeError):
        return []


def _checksum(key: Any, width: Any, floats: Any) -> int:
    return zlib.crc32(floats, zlib.crc32(key, width))
