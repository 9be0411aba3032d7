"""The draft library's file, described in docs/formats.md."""

import sqlite3
import zlib

from sqlite_utils import Database

from cnstudio.store.database import Format
from cnstudio.write.drafts.seals import seal_all

LIBRARY_FILE = "drafts.sqlite"

FORMAT = Format("draft library", "drafts")


@FORMAT.migration
def create_drafts(database: Database) -> None:
    drafts = {
        "id": int,
        "name": str,
        "cursor": int,
        "created": str,
        "modified": str,
        "opened": int,
        "trashed": int,
        "checksum": int,
        "body": str,  # last, so that reading the rest does not read through it
    }
    database.table("drafts").create(drafts, pk="id", not_null=set(drafts))
    snapshots = {
        "id": int,
        "draft": int,
        "name": str,
        "automatic": int,
        "taken": str,
        "scores": str,
        "body": bytes,
    }
    database.table("snapshots").create(
        snapshots,
        pk="id",
        not_null=set(snapshots) - {"scores"},
        foreign_keys=[("draft", "drafts", "id")],
    )
    database.table("snapshots").create_index(["draft"])
    database.table("settings").create({"name": str, "value": int}, pk="name")


@FORMAT.migration
def add_dismissed_notes(database: Database) -> None:
    columns = {"id": int, "draft": int, "note": str}
    database.table("dismissed").create(
        columns, pk="id", not_null=set(columns), foreign_keys=[("draft", "drafts", "id")]
    )
    database.table("dismissed").create_index(["draft", "note"], unique=True)


@FORMAT.migration
def add_emphasis_sources_and_seals(database: Database) -> None:
    for table in ("drafts", "snapshots"):
        database.execute(f"ALTER TABLE {table} ADD COLUMN emphasis TEXT NOT NULL DEFAULT ''")
    sources = {"draft": int, "path": bytes, "is_linked": int, "as_read": int}
    database.table("sources").create(
        sources, pk="draft", not_null=set(sources), foreign_keys=[("draft", "drafts", "id")]
    )
    database.table("words").create({"word": str}, pk="word")
    database.table("seals").create({"seal": int}, pk="seal")
    seal_all(database.conn)


def read_leniently(connection: sqlite3.Connection) -> None:
    """One damaged byte then spoils one letter, and not the query."""
    connection.text_factory = lambda data: data.decode(errors="replace")


def checksum(body: str) -> int:
    return zlib.crc32(body.encode())
