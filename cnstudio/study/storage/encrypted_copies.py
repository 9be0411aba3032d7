"""Whole encrypted files, to and from a copy in memory. Nothing is ever on disk in the clear."""

from contextlib import closing
from pathlib import Path

import sqlcipher3
from sqlite_utils import Database

from cnstudio.errors import UserError
from cnstudio.files.atomic import privately, replacing
from cnstudio.store.database import database_address
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.records import Records, connect


class UndecipherableError(UserError):
    """The key is wrong, or the file is damaged. The cipher cannot tell which."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.name} cannot be decrypted. The passphrase is wrong, or the file is damaged."
        )


def load(path: Path, key: Key) -> Records:
    for form in key.forms():
        memory = connect()
        try:
            _attach(memory, database_address(path.absolute(), "ro"), form)
            memory.execute("SELECT sqlcipher_export('main', 'other')")
            memory.execute("DETACH other")
        except (sqlcipher3.Error, MemoryError):  # as SQLCipher may report a page that is unsound
            memory.close()
        else:
            return Records(memory, path, form)
    raise UndecipherableError(path)


def write(records: Records, partial: Path, key: Key) -> None:
    if records.key != key:
        with closing(records.copy_under(key)) as copy:
            write(copy, partial, key)
        return
    try:
        _attach(records.database, database_address(partial.absolute(), "rwc"), key)
        try:
            records.database.execute("PRAGMA other.journal_mode = OFF")  # it is renamed when whole
            records.database.execute("SELECT sqlcipher_export('other')")
        finally:
            records.database.execute("DETACH other")
    except sqlcipher3.Error as error:
        raise OSError(0, str(error)) from None


def save(records: Records, path: Path) -> None:
    with privately(), replacing(path) as partial:
        write(records, partial, records.key)


def _attach(database: Database, address: str, key: Key) -> None:
    database.execute("ATTACH ? AS other KEY ?", [address, key.for_sqlcipher])
