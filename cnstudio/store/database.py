"""Opening a versioned SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote

from sqlite_utils import Database, Migrations

from cnstudio.errors import UserError
from cnstudio.store.checksum import are_pages_damaged, seal_pages, unseal

# Any other fault, such as a missing column or a value that is no JSON, is damage.
_NOT_DAMAGE = ("BUSY", "LOCKED", "NOMEM", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")
_FAULTS = (sqlite3.Error, OSError, ValueError, TypeError, LookupError)


@dataclass(frozen=True)
class Format:
    """A kind of file. Its version is the list of its migrations, which are never renamed."""

    noun: str
    migrations: Migrations
    remedy: str = "Restore it from a backup."  # for damage

    def migration_names(self) -> tuple[str, ...]:
        with Database(memory=True, execute_plugins=False) as empty:
            return tuple(migration.name for migration in self.migrations.pending(empty))

    def damaged(self, path: Path) -> UserError:
        return UserError(f"The {self.noun} {path} is damaged. {self.remedy}")


def database_address(absolute: PurePath, mode: str) -> str:
    """`as_uri` would make a Windows share's server the host, which SQLite refuses."""
    path = absolute.as_posix()
    return f"file://{'' if path.startswith('/') else '/'}{quote(os.fsencode(path))}?mode={mode}"


def open_database(
    path: Path, file_format: Format, *, read_only: bool = False, is_sealed: bool = False
) -> Database:
    """Open or create a file. Unless it is only read, it is brought up to date.

    One from a newer release is refused, and left untouched.
    """
    connection = None
    try:
        if not read_only:
            path.parent.mkdir(parents=True, exist_ok=True)
        address = database_address(path.absolute(), "ro" if read_only else "rwc")
        # Callers may hand the connection to a thread, but never use it from two at once.
        connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        database = Database(connection, execute_plugins=False)
        if is_sealed and are_pages_damaged(connection):
            raise file_format.damaged(path)
        if read_only:
            _refuse_unknown(database, path, file_format)
            if not file_format.migrations.applied(database):
                raise UserError(f"{path} is not a CN Studio {file_format.noun}.")
        else:
            bring_up_to_date(database, path, file_format)
    except (UserError, *_FAULTS) as error:
        if connection:
            connection.close()
        if isinstance(error, UserError):
            raise
        raise _explained(error, path, file_format) from None
    return database


@contextmanager
def using_database(path: Path, file_format: Format) -> Iterator[Database]:
    """One transaction in a small file that has a checksum. Its faults become messages."""
    with closing(open_database(path, file_format, is_sealed=True)) as database:
        try:
            with database.conn:
                database.execute("BEGIN IMMEDIATE")  # or one of two writers fails without waiting
                before = database.conn.total_changes
                yield database
                if database.conn.total_changes != before:
                    seal_pages(database.conn)
        except _FAULTS as error:
            raise _explained(error, path, file_format) from None


def is_damage(error: Exception) -> bool:
    kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not (isinstance(error, OSError) or kind.startswith(_NOT_DAMAGE))


def _explained(error: Exception, path: Path, file_format: Format) -> UserError:
    if is_damage(error):
        return file_format.damaged(path)
    return UserError(f"Could not use the {file_format.noun} {path}: {error}.")


def delete_database(path: Path) -> None:
    """With its journal, which would be played back into the next file of that name."""
    for file in (Path(f"{path}-journal"), path):
        file.unlink(missing_ok=True)


def bring_up_to_date(database: Database, path: Path, file_format: Format) -> None:
    _refuse_unknown(database, path, file_format)
    database.execute("PRAGMA foreign_keys = ON")
    database.execute("PRAGMA secure_delete = ON")
    if file_format.migrations.pending(database):
        unseal(database.conn)
        file_format.migrations.apply(database)


def _refuse_unknown(database: Database, path: Path, file_format: Format) -> None:
    migrations = file_format.migrations
    applied = {migration.name for migration in migrations.applied(database)}
    if not applied and set(database.table_names()) - {migrations.migrations_table}:
        raise UserError(f"{path} is not a CN Studio {file_format.noun}.")
    if applied - set(file_format.migration_names()):
        if database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise file_format.damaged(path)
        raise UserError(
            f"The {file_format.noun} {path} was saved by a newer CN Studio. "
            "Update the app to open it; the file has not been changed."
        )
