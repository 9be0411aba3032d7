"""The scores of a batch so far, so that it can go on after a stop. It holds no text."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

from cnstudio.batch.loop import provenance_key
from cnstudio.errors import UserError
from cnstudio.locations import batches_folder, index_file
from cnstudio.scoring.scores import Provenance, Scores, Status, scores_from_json, scores_to_json
from cnstudio.store.database import Format, delete_database, open_database

_ABANDONED_AFTER_SECONDS = 30 * 24 * 3600

_FORMAT = Format("batch journal", "batch")


@_FORMAT.migration
def create_journal(database: Database) -> None:
    database.table("scores").create({"row": int, "basis": str, "scores": str}, pk="row")


class Journal:
    """If it cannot be read or written, the batch only loses its means to resume."""

    def __init__(self, file: Path, provenance: Provenance, scores: list[Scores | None]) -> None:
        """It fills `scores`, by row: at once with what the file holds, and then as rows come."""
        self._file, self._provenance, self._scores = file, provenance, scores
        self._basis = provenance_key(provenance)
        stored = self._read() if len(scores) > 1 else {}
        scores[:] = [
            scores_from_json(stored[row]) if row in stored else None for row in range(len(scores))
        ]

    def __contains__(self, row: int) -> bool:
        return self._scores[row] is not None

    def update(self, scored: Iterable[tuple[int, Scores]]) -> None:
        rows = []
        for row, scores in scored:
            if scores.provenance not in (None, self._provenance):
                raise UserError("The corpus was changed during the batch. Score it again.")
            self._scores[row] = scores
            if scores.status is not Status.FAILED:
                rows.append((row, self._basis, scores_to_json(scores)))
        if len(self._scores) < 2:
            return
        with (
            suppress(UserError, OSError, sqlite3.Error),
            closing(self._open()) as database,
            database.atomic(),
        ):
            database.conn.executemany("REPLACE INTO scores VALUES (?, ?, ?)", rows)

    def _read(self) -> dict[int, str]:
        try:
            with closing(self._open()) as database:
                query = "SELECT row, scores FROM scores WHERE basis = ?"
                return dict(database.execute(query, [self._basis]).fetchall())
        except (UserError, OSError, sqlite3.Error):
            with suppress(OSError):
                delete_database(self._file)
            return {}

    def _open(self) -> Database:
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        database = open_database(self._file, _FORMAT)
        database.execute("PRAGMA synchronous = OFF")  # or typing would wait for the disk
        return database


def delete_batch_files(key: str) -> None:
    with suppress(OSError):
        for file in batches_folder().glob(f"*{key}*"):
            file.unlink(missing_ok=True)
        index_file(Path(key)).unlink(missing_ok=True)


def delete_abandoned_batches() -> None:
    with suppress(OSError):
        for file in list(batches_folder().glob("[!.]*")):
            if file.exists() and time.time() - file.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                delete_batch_files(file.stem)
