"""A draft's snapshots: its earlier versions, with their scores."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from cnstudio.errors import UserError
from cnstudio.files.documents.styled import Styled
from cnstudio.scoring.scores import Scores, scores_from_json, scores_to_json
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.rows import add_snapshot
from cnstudio.write.drafts.storage import Storage


@dataclass(frozen=True)
class Snapshot:
    id: int
    name: str
    automatic: bool
    taken: datetime
    scores: Scores | None


class History:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def snapshots(self, draft_id: int) -> list[Snapshot]:
        """Oldest first."""
        rows = self._storage.execute(
            "SELECT id, name, automatic, taken, scores FROM snapshots WHERE draft = ? ORDER BY id",
            draft_id,
        )
        return [
            Snapshot(number, name, bool(automatic), clock.read(taken), scores_from_json(scores))
            for number, name, automatic, taken, scores in rows
        ]

    def text(self, snapshot_id: int) -> Styled:
        statement = "SELECT body, emphasis FROM snapshots WHERE id = ?"
        rows = self._storage.execute(statement, snapshot_id)
        try:
            return Styled.from_stored(zlib.decompress(rows[0][0]).decode(), rows[0][1])
        except (IndexError, TypeError, zlib.error):
            raise UserError("That snapshot is damaged, or no longer kept. Try another.") from None

    def every_version(self, draft_id: int) -> Iterator[str]:
        for (body,) in self._storage.execute("SELECT body FROM drafts WHERE id = ?", draft_id):
            yield body
        for snapshot in self.snapshots(draft_id):
            with suppress(UserError):
                yield self.text(snapshot.id).text

    def take(self, draft_id: int, text: Styled, name: str, *, automatic: bool = False) -> None:
        with self._storage.transaction() as database:
            add_snapshot(database, draft_id, text, name, automatic=automatic)

    def rename(self, snapshot_id: int, name: str) -> None:
        """A snapshot that the writer has named is kept for good."""
        statement = "UPDATE snapshots SET name = ?, automatic = 0 WHERE id = ?"
        self._storage.execute(statement, name, snapshot_id)

    def record_scores(self, snapshot_id: int, scores: Scores) -> None:
        statement = "UPDATE snapshots SET scores = ? WHERE id = ?"
        self._storage.execute(statement, scores_to_json(scores), snapshot_id)
