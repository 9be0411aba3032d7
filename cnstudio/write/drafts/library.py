"""A writer's drafts: creating, finding, saving and discarding them."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from cnstudio.files.documents.styled import Styled
from cnstudio.store.database import delete_database
from cnstudio.text.search import search_pattern
from cnstudio.write.drafts import clock, rows
from cnstudio.write.drafts.history import History
from cnstudio.write.drafts.schema import checksum
from cnstudio.write.drafts.sources import Sources
from cnstudio.write.drafts.storage import Storage

_TITLE_CHARACTERS = 48
_EXCERPT_CHARACTERS = 120
_BEFORE_A_MATCH = 12
_Setting = TypeVar("_Setting", int, str)


@dataclass(frozen=True)
class Draft:
    id: int
    name: str  # empty unless the writer named it, or it came from a file
    body: str  # U+2029 between paragraphs and U+2028 between lines, as the editor has them
    cursor: int  # in UTF-16 units, as Qt counts
    emphasis: bytes = b""

    @property
    def styled(self) -> Styled:
        return Styled(self.body, self.emphasis)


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
        self.sources = Sources(self.storage)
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
                " AND (body != '' OR id NOT IN (SELECT draft FROM snapshots))"
                " AND emphasis = '' AND id NOT IN (SELECT draft FROM sources)",
                [name, checksum(body), body],
            ).fetchone()
            draft_id = copied[0] if copied else rows.insert_draft(database, name, Styled(body))
            if not copied:
                rows.add_snapshot(database, draft_id, Styled(body), "As opened", automatic=True)
        return self.open(draft_id)

    def duplicate(self, draft_id: int) -> Draft:
        with self.storage.transaction() as database:
            original = database.table("drafts").get(draft_id)
            name = f"{original['name'] or title('', original['body'])} (copy)"
            text = rows.stored_text(database, draft_id)
            copy_id = rows.insert_draft(database, name, text)
            rows.add_snapshot(database, copy_id, text, "As copied", automatic=True)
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
        found = self.storage.execute(
            "SELECT id, name, body, cursor, emphasis FROM drafts"
            " WHERE id = (SELECT id FROM drafts WHERE NOT trashed ORDER BY opened DESC)"
        )
        if not found:
            return self.create()
        draft_id, name, body, cursor, emphasis = found[0]
        return Draft(draft_id, name, body, cursor, Styled.from_stored(body, emphasis).emphasis)

    def bodies_other_than(self, draft_id: int) -> list[str]:
        statement = "SELECT body FROM drafts WHERE id != ?"
        return [body for (body,) in self.storage.execute(statement, draft_id)]

    def entries(self, query: str = "", *, trashed: bool = False) -> list[Entry]:
        """The drafts whose name or text holds `query`, the last changed first."""
        query = query.strip()
        with self.storage.transaction() as database:
            found = database.execute(
                "SELECT id, name, modified, iif(:whole, body, substr(body, 1, 1000)) FROM drafts"
                " WHERE trashed = :trashed"
                # One that was begun and left blank is not worth a line.
                " AND (name != '' OR checksum OR id IN (SELECT draft FROM snapshots)"
                " OR opened = (SELECT max(opened) FROM drafts))"
                " ORDER BY modified DESC, id DESC",
                {"whole": bool(query), "trashed": trashed},
            ).fetchall()
        pattern, entries = search_pattern(query), []
        for draft_id, name, modified, body in found:
            match = pattern.search(body)
            if match or pattern.search(name):
                start = max(match.start() - _BEFORE_A_MATCH, 0) if match else 0
                excerpt = " ".join(body[start : start + _EXCERPT_CHARACTERS].split())
                when = clock.read(modified)
                entries.append(
                    Entry(draft_id, title(name, body), when, f"…{excerpt}" if start else excerpt)
                )
        return entries

    def save(self, draft: Draft) -> None:
        with self.storage.transaction() as database:
            changes: dict[str, object] = {"cursor": draft.cursor}
            if (old := rows.stored_text(database, draft.id)) != (new := draft.styled):
                rows.keep_if_due(database, draft.id, old, new)
                changes |= rows.text_columns(new)
            database.table("drafts").update(draft.id, changes)

    def rename(self, draft_id: int, name: str) -> None:
        self.storage.execute("UPDATE drafts SET name = ? WHERE id = ?", name, draft_id)

    def set_trashed(self, draft_id: int, trashed: bool) -> None:
        self.storage.execute("UPDATE drafts SET trashed = ? WHERE id = ?", trashed, draft_id)

    def delete(self, draft_id: int) -> None:
        """For good, from the backups too. Only a draft in the trash can be."""
        if self.storage.execute("SELECT 1 FROM drafts WHERE id = ? AND trashed", draft_id):
            self.storage.change_with_backups(lambda each: rows.delete_draft(each, draft_id))
            with suppress(OSError):
                delete_database(self.measurements_file(draft_id))

    def dismissed_notes(self, draft_id: int) -> set[str]:
        found = self.storage.execute("SELECT note FROM dismissed WHERE draft = ?", draft_id)
        return {key for (key,) in found}

    def dismiss_note(self, draft_id: int, key: str) -> None:
        statement = "INSERT OR IGNORE INTO dismissed (draft, note) VALUES (?, ?)"
        self.storage.execute(statement, draft_id, key)

    def bring_back_notes(self, draft_id: int) -> None:
        self.storage.execute("DELETE FROM dismissed WHERE draft = ?", draft_id)

    def own_words(self) -> set[str]:
        """The writer's personal dictionary."""
        return {word for (word,) in self.storage.execute("SELECT word FROM words")}

    def set_own_words(self, words: Iterable[str]) -> None:
        with self.storage.transaction() as database:
            database.execute("DELETE FROM words")
            database.conn.executemany("INSERT INTO words VALUES (?)", zip(sorted(set(words))))

    def setting(self, name: str, default: _Setting) -> _Setting:
        found = self.storage.execute("SELECT value FROM settings WHERE name = ?", name)
        return type(default)(found[0][0]) if found else default

    def remember(self, name: str, value: int | str) -> None:
        with self.storage.transaction() as database:
            database.table("settings").upsert({"name": name, "value": value}, pk="name")
