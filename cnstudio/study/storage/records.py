"""Reading and adding a study's rows, whether they are in its file or in memory."""

import json
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlcipher3
from sqlite_utils import Database

from cnstudio.errors import explaining
from cnstudio.store.database import bring_up_to_date, database_address
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.schema import FORMAT

Record = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def connect(path: Path | None = None, key: Key | None = None) -> Database:
    """In memory, without a path. SQLite's scratch space is always in memory."""
    address = database_address(path.absolute(), "rw") if path else ":memory:"
    # A run saves from a thread of its own, while nothing else uses the study.
    connection = sqlcipher3.connect(address, uri=True, check_same_thread=False)
    connection.execute("PRAGMA cipher_log_level = NONE")
    if key:
        connection.execute(f'PRAGMA key = "{key.for_sqlcipher}"')
    try:
        for setting in ("temp_store = MEMORY", "secure_delete = ON", "fullfsync = ON"):
            connection.execute(f"PRAGMA {setting}")
        return Database(connection, execute_plugins=False)
    except sqlcipher3.Error:
        connection.close()
        raise


class Records:
    def __init__(self, database: Database | None = None, source: Path = Path("study")) -> None:
        self.database = database or connect()
        self._source = source
        try:
            with self._explaining("update"):
                bring_up_to_date(self.database, source, FORMAT)
        except BaseException:
            self.database.close()
            raise

    def close(self) -> None:
        self.database.close()

    def rows(self, query: str, *values: object) -> list[Record]:
        with self._explaining("read"):
            return list(self.database.query(query, values))

    def column(self, query: str, *values: object) -> list[Any]:
        return [next(iter(row.values())) for row in self.rows(query, *values)]

    @contextmanager
    def change(self) -> Iterator[None]:
        """All of it or none."""
        with self._explaining("save"), self.database.atomic():
            yield

    def execute(self, statement: str, *values: object) -> None:
        with self.change():
            self.database.execute(statement, values)

    def insert(self, table: str, **row: object) -> None:
        marks = ", ".join("?" * len(row))
        self.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())

    def append(self, table: str, **row: object) -> str:
        """A row with the time, under an ID that no other laptop will give."""
        identity = secrets.token_hex(12)
        self.insert(table, id=identity, time=now(), **row)
        return identity

    def next_turn(self, table: str) -> int:
        """Puts a row after all that this copy knows of, however wrong the laptops' clocks are."""
        return int(self.column(f"SELECT coalesce(max(turn), 0) + 1 FROM {table}")[0])

    def fact(self, name: str) -> Any:
        """What belongs to this copy alone. None if it was never set."""
        found = self.column("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(found[0]) if found else None

    def set_facts(self, **facts: object) -> None:
        with self.change():
            for name, value in facts.items():
                self.execute("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def compact(self) -> None:
        with self._explaining("save"):
            self.database.vacuum()

    def _explaining(self, verb: str) -> AbstractContextManager[None]:
        return explaining(f"Could not {verb} {self._source.name}", sqlcipher3.Error)
