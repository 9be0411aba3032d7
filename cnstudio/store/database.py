"""Opening a versioned SQLite file.

sqlite-utils is imported only where it is used. It brings in pandas, which would cost the worker
50 MB while it only reads a corpus and the settings.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

from cnstudio.errors import UserError
from cnstudio.store.checksum import are_pages_damaged, seal_pages, unseal

if TYPE_CHECKING:
    from sqlite_utils import Database, Migrations

_Migration = Callable[["Database"], None]

_APPLIED = "_sqlite_migrations"  # the table in which sqlite-utils lists them
# Any other fault, such as a missing column or a value that is no JSON, is damage.
_NOT_DAMAGE = ("BUSY", "LOCKED", "NOMEM", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")
_FAULTS = (sqlite3.Error, OSError, ValueError, TypeError, LookupError)


@dataclass(frozen=True)
class Format:
    """A kind of file. Its version is the list of its migrations, which are never renamed."""

    noun: str
    name: str  # as the file records it
    remedy: str = "Restore it from a backup."  # for damage
    _steps: list[_Migration] = field(default_factory=list, init=False)

    def migration(self, step: _Migration) -> _Migration:
        """Decorates the next one."""
        self._steps.append(step)
        return step

    def migration_names(self) -> tuple[str, ...]:
        return tuple(step.__name__ for step in self._steps)

    @property
    def migrations(self) -> "Migrations":
        from sqlite_utils import Migrations

        migrations = Migrations(self.name)
        for step in self._steps:
            migrations()(step)
        return migrations

    def damaged(self, path: Path) -> UserError:
        return UserError(f"The {self.noun} {path} is damaged. {self.remedy}")


def database_address(absolute: PurePath, mode: str) -> str:
    """`as_uri` would make a Windows share's server the host, which SQLite refuses."""
    path = absolute.as_posix()
    return f"file://{'' if path.startswith('/') else '/'}{quote(os.fsencode(path))}?mode={mode}"


def read_database(path: Path, file_format: Format) -> sqlite3.Connection:
    """As it is, even if it is from an earlier release. One from a newer release is refused."""
    with _connecting(path, file_format, "ro") as connection:
        if not _known_migrations(connection, path, file_format):
            raise UserError(f"{path} is not a CN Studio {file_format.noun}.")
    return connection


def open_database(path: Path, file_format: Format) -> "Database":
    """Open or create a file, and bring it up to date. A newer one is refused and left untouched."""
    with _connecting(path, file_format, "rwc") as connection:
        _bring_up_to_date(connection, path, file_format)
        return with_tables(connection)


def with_tables(connection: sqlite3.Connection) -> "Database":
    from sqlite_utils import Database

    return Database(connection, execute_plugins=False)


@contextmanager
def _connecting(path: Path, file_format: Format, mode: str) -> Iterator[sqlite3.Connection]:
    """The connection stays open unless there is a fault."""
    try:
        if mode != "ro":
            path.parent.mkdir(parents=True, exist_ok=True)
        address = database_address(path.absolute(), mode)
        with ExitStack() as unless_sound:
            # Callers may hand the connection to a thread, but never use it from two at once.
            connection = sqlite3.connect(address, uri=True, check_same_thread=False)
            yield unless_sound.enter_context(closing(connection))
            unless_sound.pop_all()
    except _FAULTS as error:
        raise _explained(error, path, file_format) from None


@contextmanager
def transaction(path: Path, file_format: Format) -> Iterator[sqlite3.Connection]:
    """One, in a small file that has a checksum. Its faults become messages."""
    with _connecting(path, file_format, "rwc") as connection, closing(connection):
        if are_pages_damaged(connection):
            raise file_format.damaged(path)
        _bring_up_to_date(connection, path, file_format)
        with connection:
            connection.execute("BEGIN IMMEDIATE")  # or one of two writers fails without waiting
            before = connection.total_changes
            yield connection
            if connection.total_changes != before:
                seal_pages(connection)


@contextmanager
def using_database(path: Path, file_format: Format) -> Iterator["Database"]:
    with transaction(path, file_format) as connection:
        yield with_tables(connection)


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


def bring_up_to_date(database: "Database", path: Path, file_format: Format) -> None:
    _bring_up_to_date(database.conn, path, file_format)


def _bring_up_to_date(connection: sqlite3.Connection, path: Path, file_format: Format) -> None:
    applied = _known_migrations(connection, path, file_format)
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    if applied != set(file_format.migration_names()):
        unseal(connection)
        file_format.migrations.apply(with_tables(connection))


def _known_migrations(connection: sqlite3.Connection, path: Path, file_format: Format) -> set[str]:
    """Those that the file has had. It refuses a file of another kind, or with any others."""
    listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables, applied = {name for (name,) in listed}, set()
    if _APPLIED in tables:
        query = f"SELECT name FROM {_APPLIED} WHERE migration_set = ?"
        applied = {name for (name,) in connection.execute(query, [file_format.name])}
    if not applied and tables - {_APPLIED}:
        raise UserError(f"{path} is not a CN Studio {file_format.noun}.")
    if applied - set(file_format.migration_names()):
        if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise file_format.damaged(path)
        raise UserError(
            f"The {file_format.noun} {path} was saved by a newer CN Studio. "
            "Update the app to open it; the file has not been changed."
        )
    return applied
