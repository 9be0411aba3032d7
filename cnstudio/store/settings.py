"""The user's choices that the window and the command line share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnstudio.locations import home_folder
from cnstudio.store.database import Format, transaction, using_database

if TYPE_CHECKING:
    from sqlite_utils import Database

_FORMAT = Format("settings file", "settings", "Delete it to return to the defaults.")


@_FORMAT.migration
def create_settings(database: "Database") -> None:
    database.table("settings").create({"name": str, "value": str}, pk="name")


def read_setting(name: str) -> Any:
    """None if it was never set."""
    if not _file().exists():
        return None
    with transaction(_file(), _FORMAT) as database:
        row = database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None


def write_setting(name: str, value: object) -> None:
    with using_database(_file(), _FORMAT) as database:
        database.table("settings").upsert({"name": name, "value": json.dumps(value)}, pk="name")


def _file() -> Path:
    return home_folder() / "settings.sqlite"
