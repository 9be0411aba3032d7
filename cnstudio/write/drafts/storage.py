"""The library's file, which one running app has to itself."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
from sqlite_utils import Database

from cnstudio.errors import UserError, explaining
from cnstudio.files.atomic import write_atomically
from cnstudio.write.drafts.backups import Backups
from cnstudio.write.drafts.recovery import open_library, open_or_recover
from cnstudio.write.drafts.schema import LIBRARY_FILE

_ANY_PROBLEM = "Could not use the drafts in {path}: {error}."
_PROBLEMS = {
    sqlite3.SQLITE_FULL: "The disk that holds {path} is full. The last saved version is safe.",
    sqlite3.SQLITE_READONLY_DBMOVED: (
        "Another file has taken the place of {path}. Export your text, and start CN Studio again."
    ),
}
_WRITTEN_AGAIN = (
    "The drafts' file {} was deleted or moved while CN Studio was open. It has been written "
    "again, with every draft and snapshot. Corpora, studies or backups that went with it have not."
)


class Storage:
    """May be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LIBRARY_FILE
        self.backups = Backups(folder / "backups")
        self.tell: Callable[[str], object] = lambda news: None  # called on any thread
        self._turn = threading.Lock()
        self._backup_turn = threading.Lock()
        self._changes_backed_up: int | None = None
        # The system frees this lock if the app is killed.
        self._sole_use = filelock.FileLock(folder / "drafts.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._sole_use.acquire(blocking=False)
            try:
                self.database, self.recovery_notice = open_or_recover(self.path, self.backups)
            except BaseException:
                self._sole_use.release()
                raise
        except filelock.Timeout:
            raise UserError(
                "CN Studio is already open. Use that window: two would overwrite each other's work."
            ) from None
        except OSError as error:
            raise UserError(f"Could not use {folder} for drafts: {error.strerror}.") from None

    def close(self) -> None:
        with self._turn:
            self.database.close()
        self._sole_use.release()

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        try:
            with self._turn:
                self._put_back_if_gone()
                with self.database.atomic():
                    yield self.database
        except sqlite3.Error as error:
            problem = _PROBLEMS.get(getattr(error, "sqlite_errorcode", 0), _ANY_PROBLEM)
            raise UserError(problem.format(path=self.path, error=error)) from None

    def execute(self, statement: str, *values: object) -> list[Any]:
        """In a transaction of its own. Gives any rows."""
        with self.transaction() as database:
            return list(database.execute(statement, values))

    def back_up(self) -> None:
        """Saving waits only for the copy into memory, not for its check or for the disk."""
        with self._backup_turn, _explaining("The drafts could not be backed up"):
            with self._turn:
                self._put_back_if_gone()
                changes = self.database.conn.total_changes
                if changes == self._changes_backed_up and self.backups.newest_first():
                    return
                image = self.database.conn.serialize()
            self.backups.add(image)
            self._changes_backed_up = changes

    def change_with_backups(self, change: Callable[[Database], object]) -> None:
        """The backups come first, so that after a failure it can be asked for again."""
        with self._backup_turn:
            with _explaining("The backups could not be changed"):
                self.backups.change_each(change)
            with self.transaction() as database:
                change(database)

    def _put_back_if_gone(self) -> None:
        """A file that is deleted while it is open can still be read, and so written again whole."""
        with explaining(f"The drafts' file {self.path} is gone, and could not be written again"):
            if self.path.exists():
                return
            image = self.database.conn.serialize()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._sole_use.release()
            self._sole_use.acquire(blocking=False)
            try:
                self.path.touch(0o600)
                write_atomically(self.path, image)
            except OSError:
                self.path.unlink(missing_ok=True)
                raise
            database = open_library(self.path)
            self.database.close()
            self.database, self._changes_backed_up = database, None
        self.tell(_WRITTEN_AGAIN.format(self.path))


@contextmanager
def _explaining(problem: str) -> Iterator[None]:
    with explaining(problem), explaining(problem, sqlite3.Error):
        yield
