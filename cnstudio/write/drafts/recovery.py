"""Opening the library, and putting a damaged one right from its backups."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place, write_atomically
from cnstudio.store.database import open_database
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.backups import (
    Backups,
    has_sound_structure,
    has_sound_texts,
    is_sound_image,
)
from cnstudio.write.drafts.schema import FORMAT, checksum

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_or_recover(path: Path, backups: Backups) -> tuple[Database, str]:
    """The library, and what the user must be told about it, if anything."""
    if not path.exists():
        path.touch(0o600)  # manuscripts are not for other accounts to read
    is_lost = not path.stat().st_size and bool(backups.newest_first())
    if not is_lost and not _is_broken(path):
        database = open_database(path, FORMAT)
        if has_sound_texts(database.conn):
            return database, ""
        database.close()

    damaged = path.with_name(f"drafts-damaged-{clock.now():%Y%m%dT%H%M%S}.sqlite")
    move_into_place(path, damaged)
    with suppress(FileNotFoundError):  # it would be played back into the restored file
        move_into_place(Path(f"{path}-journal"), Path(f"{damaged}-journal"))
    path.touch(0o600)  # if the rest fails, the next start finds this empty, and tries again
    source = "No usable backup was found"
    for time, backup in backups.newest_first():
        if is_sound_image(image := backup.read_bytes()):
            write_atomically(path, image)
            source = f"It was restored from the backup of {time.astimezone():%d %B %Y, %H:%M}"
            break
    database = open_database(path, FORMAT)
    if is_lost:
        damaged.unlink()
        return database, f"The draft library was missing or empty. {source}."
    _salvage(damaged, database)
    return database, (
        f"The draft library was damaged. {source}, and all newer work that could still be read "
        f"was carried over. Check your latest changes. The damaged file is kept as {damaged}."
    )


def _is_broken(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as connection:
            return not has_sound_structure(connection)
    except UnicodeDecodeError:  # SQLite's complaint quoted the damage
        return True
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
            return True
        raise UserError(f"Could not open the draft library {path}: {error}.") from None


def _salvage(damaged: Path, database: Database) -> None:
    """Row by row, so that one unreadable row costs no other."""
    unreadable = (sqlite3.Error, ValueError, KeyError, AttributeError)
    with closing(sqlite3.connect(damaged)) as source:
        source.row_factory = sqlite3.Row
        for table in ("drafts", "snapshots", "dismissed"):
            columns = list(database.table(table).columns_dict)
            numbers = [row["id"] for row in database.table(table).rows_where(select="id")]
            with suppress(*unreadable):
                source.execute("PRAGMA writable_schema = ON")  # reads on in a file cut short
                for (number,) in source.execute(f"SELECT id FROM {table} NOT INDEXED"):
                    numbers.append(number)
            for number in sorted(set(numbers)):
                with suppress(*unreadable), database.atomic():
                    found = source.execute(f"SELECT * FROM {table} WHERE id = ?", [number])
                    row = dict(found.fetchone() or {})
                    if table != "drafts":
                        database.table(table).insert({c: row[c] for c in columns}, ignore=True)
                    elif checksum(row["body"]) == row["checksum"]:
                        database.table(table).upsert({c: row[c] for c in columns}, pk="id")
