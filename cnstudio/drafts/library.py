"""The drafts, in one SQLite file that one running app has to itself."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import filelock
from sqlite_utils import Database, Migrations

from cnstudio.errors import UserError
from cnstudio.store.database import Format, open_database

LIBRARY_FILE = "drafts.sqlite"
_TITLE_CHARACTERS = 48

_migrations = Migrations("drafts")


@_migrations()
def create_drafts(database: Database) -> None:
    columns = {
        "id": int,
        "name": str,
        "body": str,
        "cursor": int,
        "created": str,
        "modified": str,
        "opened": int,
    }
    database.table("drafts").create(columns, pk="id", not_null=set(columns))


_FORMAT = Format("draft library", _migrations)


@dataclass(frozen=True)
class Draft:
    id: int
    name: str  # of the file that it came from, if it did
    body: str  # U+2029 between paragraphs and U+2028 between lines, as the editor has them
    cursor: int  # in UTF-16 units, as Qt counts


def title(name: str, body: str) -> str:
    """The draft's name, or else its first words."""
    first_line = next(iter(body.lstrip()[: 2 * _TITLE_CHARACTERS].splitlines()), "").strip()
    text = name or first_line or "Untitled"
    if len(text) <= _TITLE_CHARACTERS:
        return text
    return text[:_TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Library:
    """May be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LIBRARY_FILE
        self._turn = threading.Lock()
        # The system frees this lock if the app is killed.
        self._sole_use = filelock.FileLock(folder / "drafts.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # manuscripts are not for other accounts to read
            self._sole_use.acquire(blocking=False)
        except filelock.Timeout:
            raise UserError(
                "CN Studio is already open. Use that window: two would overwrite each other's work."
            ) from None
        except OSError as error:
            raise UserError(f"Could not use {folder} for drafts: {error.strerror}.") from None
        try:
            self._database = open_database(self.path, _FORMAT)
        except UserError:
            self._sole_use.release()
            raise

    def close(self) -> None:
        with self._turn:
            self._database.close()
        self._sole_use.release()

    def create(self, body: str = "", name: str = "") -> Draft:
        """A new draft, unless there is one of this very name and text already."""
        times = {"created": _now(), "modified": _now(), "opened": 0}
        with self._transaction() as database:
            drafts = database.table("drafts")
            twin = next(drafts.rows_where("name = ? AND body = ?", [name, body], select="id"), None)
            fields = {"name": name, "body": body, "cursor": 0, **times}
            draft_id = twin["id"] if twin else drafts.insert(fields).last_pk
        assert isinstance(draft_id, int)
        return self.open(draft_id)

    def open(self, draft_id: int) -> Draft:
        """Read a draft, and make it the one that the next start shows."""
        with self._transaction() as database:
            database.execute(
                "UPDATE drafts SET opened = (SELECT max(opened) + 1 FROM drafts) WHERE id = ?",
                [draft_id],
            )
        return self.latest()

    def latest(self) -> Draft:
        """The draft that was opened last; in a new library, an empty one."""
        with self._transaction() as database:
            row = database.execute(
                "SELECT id, name, body, cursor FROM drafts ORDER BY opened DESC LIMIT 1"
            ).fetchone()
        return Draft(*row) if row else self.create()

    def titles(self) -> list[tuple[int, str]]:
        """The id and title of each draft that holds any text, the last opened first."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, name, substr(body, 1, 1000) FROM drafts"
                " WHERE body != '' ORDER BY opened DESC"
            ).fetchall()
        return [(draft_id, title(name, opening)) for draft_id, name, opening in rows]

    def save(self, draft: Draft) -> None:
        with self._transaction() as database:
            database.execute(
                "UPDATE drafts SET modified = iif(body = :body, modified, :now), body = :body,"
                " cursor = :cursor WHERE id = :id",
                {"id": draft.id, "body": draft.body, "cursor": draft.cursor, "now": _now()},
            )

    @contextmanager
    def _transaction(self) -> Iterator[Database]:
        try:
            with self._turn, self._database.atomic():
                yield self._database
        except sqlite3.Error as error:
            raise UserError(f"Could not use the drafts in {self.path}: {error}.") from None
