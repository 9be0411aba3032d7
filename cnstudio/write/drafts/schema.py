"""The draft library's file, described in docs/formats.md."""

import zlib

from sqlite_utils import Database, Migrations

from cnstudio.store.database import Format

LIBRARY_FILE = "drafts.sqlite"

_migrations = Migrations("drafts")
FORMAT = Format("draft library", _migrations)


@_migrations()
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


@_migrations()
def add_dismissed_notes(database: Database) -> None:
    columns = {"id": int, "draft": int, "note": str}
    database.table("dismissed").create(
        columns, pk="id", not_null=set(columns), foreign_keys=[("draft", "drafts", "id")]
    )
    database.table("dismissed").create_index(["draft", "note"], unique=True)


def checksum(body: str) -> int:
    """SQLite checks its own structure, but not the text within it."""
    return zlib.crc32(body.encode())
