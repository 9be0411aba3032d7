"""Changes to the library's rows, made inside a transaction that the caller has begun."""

import zlib
from datetime import timedelta

from sqlite_utils import Database

from cnstudio.files.documents.styled import Styled
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.schema import checksum

FILE_SAVED = "File saved"
_LARGE_CUT = "Before a large cut"
_INTERVAL = timedelta(minutes=10)
_ALL_KEPT_FOR = timedelta(days=2)
_DAILY_KEPT_FOR = timedelta(days=30)
_LATEST_SAVES_KEPT = 20  # some editors save every few seconds
# Losing this much at a stroke may be an accident, and undo does not outlast the app.
_LARGE_LOSS_CHARACTERS = 400


def text_columns(text: Styled) -> dict[str, object]:
    return {
        "body": text.text,
        "checksum": checksum(text.text),
        "emphasis": text.stored_emphasis(),
        "modified": clock.now().isoformat(),
    }


def stored_text(database: Database, draft_id: int) -> Styled:
    row = database.table("drafts").get(draft_id)
    return Styled.from_stored(row["body"], row["emphasis"])


def insert_draft(database: Database, name: str, text: Styled, draft_id: int | None = None) -> int:
    fields = text_columns(text) | {"id": draft_id, "name": name, "cursor": 0, "trashed": 0}
    fields |= {"created": fields["modified"], "opened": 0}
    draft_id = database.table("drafts").insert(fields).last_rowid
    assert isinstance(draft_id, int)
    return draft_id


def delete_draft(database: Database, draft_id: int) -> None:
    for table in ("snapshots", "dismissed", "sources"):
        database.execute(f"DELETE FROM {table} WHERE draft = ?", [draft_id])
    database.execute("DELETE FROM drafts WHERE id = ?", [draft_id])


def keep_if_due(database: Database, draft_id: int, old: Styled, new: Styled) -> None:
    """Call as `new` is about to replace `old`."""
    (since,) = database.execute(
        "SELECT coalesce((SELECT taken FROM snapshots WHERE draft = :id ORDER BY id DESC), created)"
        " FROM drafts WHERE id = :id",
        {"id": draft_id},
    ).fetchone()
    if _is_large_cut(old.text, new.text):
        add_snapshot(database, draft_id, old, _LARGE_CUT, automatic=True)
    elif abs(clock.now() - clock.read(since)) >= _INTERVAL:
        add_snapshot(database, draft_id, old, "", automatic=True)


def take_from_file(database: Database, draft_id: int, new: Styled) -> None:
    """The file's text takes the draft's place, and both are in its history."""
    if (old := stored_text(database, draft_id)) == new:
        return
    add_snapshot(database, draft_id, old, "", automatic=True)
    if _is_large_cut(old.text, new.text):
        database.execute(
            "UPDATE snapshots SET name = ? WHERE automatic AND name IN ('', ?)"
            " AND id = (SELECT max(id) FROM snapshots WHERE draft = ?)",
            [_LARGE_CUT, FILE_SAVED, draft_id],
        )
    database.table("drafts").update(draft_id, text_columns(new))
    add_snapshot(database, draft_id, new, FILE_SAVED, automatic=True)


def add_snapshot(
    database: Database, draft_id: int, text: Styled, name: str, *, automatic: bool
) -> None:
    emphasis = text.stored_emphasis()
    latest = database.execute(
        "SELECT body, emphasis FROM snapshots WHERE draft = ? ORDER BY id DESC LIMIT 1", [draft_id]
    ).fetchone()
    packed = zlib.compress(text.text.encode())
    if automatic and (not text.text.strip() or latest == (packed, emphasis)):
        return
    fields = {"draft": draft_id, "name": name, "automatic": automatic, "body": packed}
    database.table("snapshots").insert(
        fields | {"taken": clock.now().isoformat(), "emphasis": emphasis}
    )
    _thin(database, draft_id)


def _is_large_cut(old: str, new: str) -> bool:
    """It counts paragraphs that are gone, not merely edited: both their ends have gone."""
    ends = {end for text in new.split("\u2029") for end in (text[:20], text[-20:])}
    replaced = sum(
        len(text)
        for text in old.split("\u2029")
        if len(text) > 40 and not {text[:20], text[-20:]} & ends
    )
    lost = max(replaced, len(old) - len(new))
    return lost >= min(_LARGE_LOSS_CHARACTERS, max(len(old) * 0.9, 40))


def _thin(database: Database, draft_id: int) -> None:
    """The first snapshot stays, and so does any that the writer took or named."""
    automatic = database.execute(
        "SELECT id, name, taken FROM snapshots WHERE draft = :id AND automatic"
        " AND id > (SELECT min(id) FROM snapshots WHERE draft = :id) ORDER BY id",
        {"id": draft_id},
    )
    rows = [(number, name, clock.read(taken)) for number, name, taken in automatic]
    times = [(number, time) for number, _, time in rows]
    daily, weekly = (set(clock.last_of_each(p, times)) for p in (clock.local_day, clock.local_week))
    saves = [(number, time) for number, name, time in rows if name == FILE_SAVED]
    crowded = {number for number, _ in saves[:-_LATEST_SAVES_KEPT]}
    crowded -= set(clock.last_of_each(clock.ten_minutes, saves))
    for number, name, time in rows:
        age = clock.now() - time
        is_recent = age <= (_ALL_KEPT_FOR if name in ("", FILE_SAVED) else _DAILY_KEPT_FOR)
        is_kept = is_recent or number in (daily if age <= _DAILY_KEPT_FOR else weekly)
        if number in crowded or not is_kept:
            database.execute("DELETE FROM snapshots WHERE id = ?", [number])
