"""A draft's snapshots: its earlier versions, with their scores."""

import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlite_utils import Database

from cnstudio.errors import UserError
from cnstudio.scoring.scores import Scores, scores_from_json, scores_to_json
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.storage import Storage

_INTERVAL = timedelta(minutes=10)
_ALL_KEPT_FOR = timedelta(days=2)
_DAILY_KEPT_FOR = timedelta(days=30)
# Losing this much at a stroke may be an accident, and undo does not outlast the app.
_LARGE_LOSS_CHARACTERS = 400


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
            Snapshot(
                number,
                name,
                bool(automatic),
                datetime.fromisoformat(taken),
                scores_from_json(scores),
            )
            for number, name, automatic, taken, scores in rows
        ]

    def body(self, snapshot_id: int) -> str:
        rows = self._storage.execute("SELECT body FROM snapshots WHERE id = ?", snapshot_id)
        try:
            return zlib.decompress(rows[0][0]).decode()
        except (IndexError, zlib.error):
            raise UserError("That snapshot is damaged, or no longer kept. Try another.") from None

    def take(self, draft_id: int, body: str, name: str, *, automatic: bool = False) -> None:
        with self._storage.transaction() as database:
            add_snapshot(database, draft_id, body, name, automatic=automatic)

    def rename(self, snapshot_id: int, name: str) -> None:
        """A snapshot that the writer has named is kept for good."""
        statement = "UPDATE snapshots SET name = ?, automatic = 0 WHERE id = ?"
        self._storage.execute(statement, name, snapshot_id)

    def record_scores(self, snapshot_id: int, scores: Scores) -> None:
        statement = "UPDATE snapshots SET scores = ? WHERE id = ?"
        self._storage.execute(statement, scores_to_json(scores), snapshot_id)


def keep_if_due(database: Database, draft_id: int, old: str, new: str) -> None:
    """Call as `new` is about to replace `old`."""
    (since,) = database.execute(
        "SELECT coalesce((SELECT taken FROM snapshots WHERE draft = :id ORDER BY id DESC), created)"
        " FROM drafts WHERE id = :id",
        {"id": draft_id},
    ).fetchone()
    if _characters_lost(old, new) >= min(_LARGE_LOSS_CHARACTERS, max(len(old) * 0.9, 40)):
        add_snapshot(database, draft_id, old, "Before a large cut", automatic=True)
    elif abs(clock.now() - datetime.fromisoformat(since)) >= _INTERVAL:
        add_snapshot(database, draft_id, old, "", automatic=True)


def add_snapshot(
    database: Database, draft_id: int, body: str, name: str, *, automatic: bool
) -> None:
    packed = zlib.compress(body.encode())
    latest = database.execute(
        "SELECT body FROM snapshots WHERE draft = ? ORDER BY id DESC LIMIT 1", [draft_id]
    ).fetchone()
    if automatic and (not body.strip() or latest == (packed,)):
        return
    taken = clock.now().isoformat()
    database.table("snapshots").insert(
        {"draft": draft_id, "name": name, "automatic": automatic, "taken": taken, "body": packed}
    )
    _thin(database, draft_id)


def _characters_lost(old: str, new: str) -> int:
    """In paragraphs that are gone, not merely edited: both their ends have gone."""
    paragraphs = new.split("\u2029")
    ends = {end for text in paragraphs for end in (text[:20], text[-20:])}
    replaced = sum(
        len(text)
        for text in old.split("\u2029")
        if len(text) > 40 and not {text[:20], text[-20:]} & ends
    )
    return max(replaced, len(old) - len(new))


def _thin(database: Database, draft_id: int) -> None:
    """The first snapshot stays, and so does any that the writer took or named."""
    automatic = database.execute(
        "SELECT id, name, taken FROM snapshots WHERE draft = :id AND automatic"
        " AND id > (SELECT min(id) FROM snapshots WHERE draft = :id)",
        {"id": draft_id},
    )
    rows = [(number, name, datetime.fromisoformat(taken)) for number, name, taken in automatic]
    daily = clock.last_of_each(clock.local_day, (time for *_, time in rows))
    weekly = clock.last_of_each(clock.local_week, (time for *_, time in rows))
    for number, name, time in rows:
        age = clock.now() - time
        is_recent = age <= (_DAILY_KEPT_FOR if name else _ALL_KEPT_FOR)
        if not is_recent and time not in (daily if age <= _DAILY_KEPT_FOR else weekly):
            database.execute("DELETE FROM snapshots WHERE id = ?", [number])
