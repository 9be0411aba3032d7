"""The user's choices that the window and the command line share."""

import json
from pathlib import Path
from typing import Any

from sqlite_utils import Database, Migrations

from cnstudio.locations import home_folder
from cnstudio.store.database import Format, using_database

_migrations = Migrations("settings")
_FORMAT = Format("settings file", _migrations, "Delete it to return to the defaults.")


@_migrations()
def create_settings(database: Database) -> None:
    database.table("settings").create({"name": str, "value": str}, pk="name")


def read_setting(name: str) -> Any:
    """None if it was never set."""
    if not _file().exists():
        return None
    with using_database(_file(), _FORMAT) as database:
        row = database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None


def write_setting(name: str, value: object) -> None:
    with using_database(_file(), _FORMAT) as database:
        database.table("settings").upsert({"name": name, "value": json.dumps(value)}, pk="name")


def _file() -> Path:
    return home_folder() / "settings.sqlite"
