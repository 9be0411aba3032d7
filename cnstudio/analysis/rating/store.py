"""Ratings of the texts in tables. They are kept by each text's code, and the file holds no text."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from cnstudio.analysis.rating.blinding import Mark, Ratings
from cnstudio.errors import explaining
from cnstudio.locations import home_folder
from cnstudio.store.database import Format, open_database

_FORMAT = Format("ratings file", "ratings")


@_FORMAT.migration
def create_ratings(database: Database) -> None:
    columns = {"code": str, "judge": str, "scale": str, "value": float}
    database.table("ratings").create(columns, pk=("code", "judge", "scale"))


def stored_ratings(codes: Collection[str]) -> Ratings:
    if not _file().exists():
        return {}
    with _opened() as database:
        rows = database.execute("SELECT code, judge, scale, value FROM ratings")
        return {Mark(*mark): value for *mark, value in rows if mark[0] in codes}


def store_ratings(changes: Mapping[Mark, float | None]) -> None:
    """None takes a rating back."""
    with _opened() as database, database.atomic():
        rows = [(*mark, value) for mark, value in changes.items()]
        database.conn.executemany("REPLACE INTO ratings VALUES (?, ?, ?, ?)", rows)
        database.execute("DELETE FROM ratings WHERE value IS NULL")


def _file() -> Path:
    return home_folder() / "ratings.sqlite"


@contextmanager
def _opened() -> Iterator[Database]:
    problem = f"Could not use the ratings in {_file()}"
    with explaining(problem, sqlite3.Error), closing(open_database(_file(), _FORMAT)) as database:
        yield database
