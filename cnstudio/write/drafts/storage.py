"""The library's file, which one running app has to itself."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
from sqlite_utils import Database

from cnstudio.errors import UserError
from cnstudio.write.drafts.backups import Backups
from cnstudio.write.drafts.recovery import open_or_recover
from cnstudio.write.drafts.schema import LIBRARY_FILE


class Storage:
    """May be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LIBRARY_FILE
        self.backups = Backups(folder / "backups")
        self._turn = threading.Lock()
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
            with self._turn, self.database.atomic():
                yield self.database
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise UserError(f"The disk that holds {self.path} is full.") from None
            raise UserError(f"Could not use the drafts in {self.path}: {error}.") from None

    def execute(self, statement: str, *values: object) -> list[Any]:
        """In a transaction of its own. Gives any rows."""
        with self.transaction() as database:
            return list(database.execute(statement, values))

    def back_up(self) -> None:
        """Saving waits only for the copy into memory, not for its check or for the disk."""
        try:
            with self._turn:
                changes = self.database.conn.total_changes
                if changes == self._changes_backed_up and self.backups.newest_first():
                    return
                image = self.database.conn.serialize()
            self.backups.add(image)
            self._changes_backed_up = changes
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", error)
            raise UserError(f"The drafts could not be backed up: {reason}.") from None
