"""A writer's drafts: creating, finding, saving and discarding them."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from cnstudio.store.database import delete_database
from cnstudio.text.search import search_pattern
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.history import History, add_snapshot, keep_if_due
from cnstudio.write.drafts.schema import checksum
from cnstudio.write.drafts.storage import Storage

_TITLE_CHARACTERS = 48
_EXCERPT_CHARACTERS = 120
_BEFORE_A_MATCH = 12


@dataclass(frozen=True)
class Draft:
    id: int
    name: str  # empty unless the writer named it, or it came from a file
    body: str  # U+2029 between paragraphs and U+2028 between lines, as the editor has them
    cursor: int  # in UTF-16 units, as Qt counts


@dataclass(frozen=True)
class Entry:
    id: int
    title: str
    modified: datetime
    excerpt: str


def title(name: str, body: str) -> str:
    """The draft's name, or else its first words."""
    opening = body.lstrip().lstrip("# ")[: 2 * _TITLE_CHARACTERS]
    text = name or next(iter(opening.splitlines()), "").strip() or "Untitled"
    if len(text) <= _TITLE_CHARACTERS:
        return text
    return text[:_TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"


class Library:
    """May be used from several threads."""

    def __init__(self, folder: Path) -> None:
        self.storage = Storage(folder)
        self.history = History(self.storage)
        self._measurements = folder / "measurements"

    def close(self) -> None:
        self.storage.close()

    def measurements_file(self, draft_id: int) -> Path:
        return self._measurements / f"{draft_id}.sqlite"

    def create(self, body: str = "", name: str = "") -> Draft:
        """Open a new draft, unless there is one of this very name and text already."""
        with self.storage.transaction() as database:
            copied = database.execute(
                "SELECT id FROM drafts WHERE name = ? AND NOT trashed AND checksum = ? AND body = ?"
                " AND (body != '' OR id NOT IN (SELECT draft FROM snapshots))",
                [name, checksum(body), body],
            ).fetchone()
            draft_id = copied[0] if copied else _insert(database, name, body, "As opened")
        return self.open(draft_id)

    def duplicate(self, draft_id: int) -> Draft:
        with self.storage.transaction() as database:
            original = database.table("drafts").get(draft_id)
            name = f"{original['name'] or title('', original['body'])} (copy)"
            copy_id = _insert(database, name, original["body"], "As copied")
            database.execute(
                "INSERT INTO dismissed (draft, note) SELECT ?, note FROM dismissed WHERE draft = ?",
                [copy_id, draft_id],
            )
        with suppress(OSError):  # they would only be measured again
            shutil.copy(self.measurements_file(draft_id), self.measurements_file(copy_id))
        return self.open(copy_id)

    def open(self, draft_id: int) -> Draft:
        """Read a draft, and make it the one that the next start shows."""
        self.storage.execute(
            "UPDATE drafts SET opened = (SELECT max(opened) + 1 FROM drafts), trashed = 0"
            " WHERE id = ?",
            draft_id,
        )
        return self.latest()

    def latest(self) -> Draft:
        """The draft that was opened last; where there is none, an empty one."""
        rows = self.storage.execute(
            "SELECT id, name, body, cursor FROM drafts"
            " WHERE id = (SELECT id FROM drafts WHERE NOT trashed ORDER BY opened DESC)"
        )
        return Draft(*rows[0]) if rows else self.create()

    def entries(self, query: str = "", *, trashed: bool = False) -> list[Entry]:
        """The drafts whose name or text holds `query`, the last changed first."""
        query = query.strip()
        with self.storage.transaction() as database:
            rows = database.execute(
                "SELECT id, name, modified, iif(:whole, body, substr(body, 1, 1000)) FROM drafts"
                " WHERE trashed = :trashed"
                # One that was begun and left blank is not worth a line.
                " AND (name != '' OR checksum OR id IN (SELECT draft FROM snapshots)"
                " OR opened = (SELECT max(opened) FROM drafts))"
                " ORDER BY modified DESC, id DESC",
                {"whole": bool(query), "trashed": trashed},
            ).fetchall()
        pattern, entries = search_pattern(query), []
        for draft_id, name, modified, body in rows:
            match = pattern.search(body)
            if match or pattern.search(name):
                start = max(match.start() - _BEFORE_A_MATCH, 0) if match else 0
                excerpt = " ".join(body[start : start + _EXCERPT_CHARACTERS].split())
                when = datetime.fromisoformat(modified)
                entries.append(
                    Entry(draft_id, title(name, body), when, f"…{excerpt}" if start else excerpt)
                )
        return entries

    def save(self, draft: Draft) -> None:
        with self.storage.transaction() as database:
            drafts, changes = database.table("drafts"), dict[str, object](cursor=draft.cursor)
            if (old := drafts.get(draft.id)["body"]) != draft.body:
                keep_if_due(database, draft.id, old, draft.body)
                modified = clock.now().isoformat()
                changes.update(body=draft.body, checksum=checksum(draft.body), modified=modified)
            drafts.update(draft.id, changes)

    def rename(self, draft_id: int, name: str) -> None:
        self.storage.execute("UPDATE drafts SET name = ? WHERE id = ?", name, draft_id)

    def set_trashed(self, draft_id: int, trashed: bool) -> None:
        self.storage.execute("UPDATE drafts SET trashed = ? WHERE id = ?", trashed, draft_id)

    def delete(self, draft_id: int) -> None:
        """For good, with its snapshots and measurements. Only a draft in the trash can be."""
        with self.storage.transaction() as database:
            if database.table("drafts").get(draft_id)["trashed"]:
                with suppress(OSError):
                    delete_database(self.measurements_file(draft_id))
                for table in ("snapshots", "dismissed"):
                    database.execute(f"DELETE FROM {table} WHERE draft = ?", [draft_id])
                database.execute("DELETE FROM drafts WHERE id = ?", [draft_id])

    def dismissed_notes(self, draft_id: int) -> set[str]:
        rows = self.storage.execute("SELECT note FROM dismissed WHERE draft = ?", draft_id)
        return {key for (key,) in rows}

    def dismiss_note(self, draft_id: int, key: str) -> None:
        statement = "INSERT OR IGNORE INTO dismissed (draft, note) VALUES (?, ?)"
        self.storage.execute(statement, draft_id, key)

    def bring_back_notes(self, draft_id: int) -> None:
        self.storage.execute("DELETE FROM dismissed WHERE draft = ?", draft_id)

    def setting(self, name: str, default: int) -> int:
        rows = self.storage.execute("SELECT value FROM settings WHERE name = ?", name)
        return int(rows[0][0]) if rows else default

    def remember(self, name: str, value: int) -> None:
        self.storage.execute("REPLACE INTO settings (name, value) VALUES (?, ?)", name, value)


def _insert(database: Database, name: str, body: str, origin: str) -> int:
    now = clock.now().isoformat()
    fields = {"name": name, "body": body, "checksum": checksum(body), "cursor": 0, "trashed": 0}
    draft_id = (
        database.table("drafts").insert({**fields, "created": now, "modified": now, "opened": 0})
    ).last_pk
    assert isinstance(draft_id, int)
    add_snapshot(database, draft_id, body, origin, automatic=True)
    return draft_id
