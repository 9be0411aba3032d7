"""The documents of a corpus, and which of them its norms come from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from sqlite3 import Connection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

SAMPLE_SIZE = 1000  # what the CN paper asks for


@dataclass(frozen=True, slots=True)
class Document:
    text: str  # normalised
    work: int  # shared by all the documents that come from one story
    title: str = ""
    author: str = ""
    source: str = ""
    licence: str = ""
    date: str | None = None
    draw: float = 0  # the sample is the documents with the lowest


_FIELDS = [field.name for field in fields(Document)]


def with_draws(documents: Sequence[Document]) -> list[Document]:
    """Spread evenly from 0 to 1, so that documents added later displace only their share."""
    count = len(documents)
    places = {
        number: place for place, number in enumerate(random.Random(0).sample(range(count), count))
    }
    return [
        replace(each, draw=(places[number] + 0.5) / count) for number, each in enumerate(documents)
    ]


def sample_of(documents: Sequence[Document]) -> list[int]:
    return sorted(range(len(documents)), key=lambda number: documents[number].draw)[:SAMPLE_SIZE]


def write_documents(
    database: "Database", documents: Sequence[Document], *, with_text: bool
) -> None:
    names = [name for name in _FIELDS if with_text or name != "text"]
    with database.atomic():
        database.conn.executemany(
            f"INSERT INTO documents (id, {', '.join(names)}) VALUES (?{', ?' * len(names)})",
            (
                (number, *(getattr(each, name) for name in names))
                for number, each in enumerate(documents)
            ),
        )


def holds_text(database: Connection) -> bool:
    return bool(database.execute("SELECT text IS NOT NULL FROM documents LIMIT 1").fetchone()[0])


def read_documents(database: Connection) -> list[Document]:
    """Of a corpus that holds its text."""
    rows = database.execute(f"SELECT {', '.join(_FIELDS)} FROM documents ORDER BY id")
    return [Document(*row) for row in rows]
