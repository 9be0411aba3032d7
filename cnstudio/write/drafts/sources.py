"""The file or folder that each draft came from, and whether the draft still follows it."""

import os
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from cnstudio.files.documents.styled import Styled
from cnstudio.write.drafts.rows import add_snapshot, insert_draft, stored_text, take_from_file
from cnstudio.write.drafts.schema import checksum
from cnstudio.write.drafts.storage import Storage


class Source(NamedTuple):
    path: Path
    is_linked: bool


class Sources:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def all(self) -> list[Source]:
        return self._found("")

    def of(self, draft_id: int) -> Source | None:
        return next(iter(self._found("WHERE draft = ?", draft_id)), None)

    def take_in(self, path: Path, text: Styled, *, link: bool, title: str = "") -> int:
        """Gives the draft: the one that this file made before, unless it has been edited here."""
        with self._storage.transaction() as database:
            earlier = database.execute(
                "SELECT draft, is_linked, as_read FROM sources JOIN drafts ON drafts.id = draft"
                " WHERE path = ? AND NOT trashed ORDER BY is_linked DESC, opened DESC",
                [os.fsencode(path)],
            )
            for draft_id, is_linked, as_read in earlier.fetchall():
                if is_linked or as_read == _fingerprint(stored_text(database, draft_id)):
                    _update(database, draft_id, Source(path, link or bool(is_linked)), text)
                    return int(draft_id)
            name = title or (path.name if path.is_dir() else path.stem)
            draft_id = insert_draft(database, name.encode(errors="replace").decode(), text)
            add_snapshot(database, draft_id, text, "As opened", automatic=True)
            _update(database, draft_id, Source(path, link), text)
            return draft_id

    def follow(self, draft_id: int, path: Path, text: Styled) -> None:
        """The linked file has been saved, or is somewhere else now."""
        with self._storage.transaction() as database:
            _update(database, draft_id, Source(path, is_linked=True), text)

    def detach(self, draft_id: int) -> None:
        self._storage.execute("UPDATE sources SET is_linked = 0 WHERE draft = ?", draft_id)

    def _found(self, condition: str, *values: object) -> list[Source]:
        rows = self._storage.execute(f"SELECT path, is_linked FROM sources {condition}", *values)
        return [Source(Path(os.fsdecode(path)), bool(is_linked)) for path, is_linked in rows]


def _update(database: Database, draft_id: int, source: Source, text: Styled) -> None:
    take_from_file(database, draft_id, text)
    fields = {"path": os.fsencode(source.path), "is_linked": source.is_linked}
    database.table("sources").upsert(
        fields | {"draft": draft_id, "as_read": _fingerprint(text)}, pk="draft"
    )


def _fingerprint(text: Styled) -> int:
    return checksum(text.text + text.stored_emphasis())
