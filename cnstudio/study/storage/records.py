"""Reading and adding a study's rows, whether they are in its file or in memory."""

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import sqlcipher3
from sqlite_utils import Database

from cnstudio.errors import UserError, explaining
from cnstudio.store.database import bring_up_to_date, database_address
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.schema import EVERY_TABLE, FORMAT, SEALED
from cnstudio.study.storage.sealing import is_sealed, seal, unseal

Record = dict[str, Any]
T = TypeVar("T")
P = ParamSpec("P")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def shown_time(stored: str) -> str:
    return f"{stored[:16].replace('T', ' ')} UTC"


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
    """Values are sealed as they go in and unsealed as they come out, as far as the key allows."""

    def __init__(
        self, database: Database | None = None, source: Path = Path("study"), key: Key | None = None
    ) -> None:
        self.database = database or connect()
        self.user = "unknown"  # for the audit trail
        self._key = key
        self._source = source
        self._remembered: dict[object, Any] = {}
        self._remembered_at: object = None
        try:
            with self._explaining("update"):
                bring_up_to_date(self.database, source, FORMAT)
        except BaseException:
            self.database.close()
            raise

    @property
    def key(self) -> Key:
        assert self._key
        return self._key

    @property
    def is_blind(self) -> bool:
        """Whether an assistant opened it."""
        return bool(self._key and not self._key.root)

    def require_administrator(self) -> None:
        if self.is_blind:
            raise UserError("An assistant cannot do this. It needs the administrator's passphrase.")

    def remembered(
        self, read: Callable[Concatenate[Self, P], T], *how: P.args, **named: P.kwargs
    ) -> T:
        """What `read` gives, which is read again only after a change. Nobody may alter it.

        Any further arguments, such as where to report progress, must not change what it gives.
        """
        connection = self.database.conn
        if self._remembered_at != (state := (connection, connection.total_changes)):
            self._remembered, self._remembered_at = {}, state
        if connection.in_transaction:  # which may yet be taken back
            return read(self, *how, **named)
        if read not in self._remembered:
            self._remembered[read] = read(self, *how, **named)
        found: T = self._remembered[read]
        return found

    def close(self) -> None:
        self._remembered = {}
        self.database.close()

    def rows(self, query: str, *values: object) -> list[Record]:
        with self._explaining("read"):
            rows = list(self.database.query(query, values))
        if self._key and self._key.public and (private := self._key.private):
            for row in rows:
                row |= {
                    name: unseal(each, private) for name, each in row.items() if is_sealed(each)
                }
        return rows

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
        row |= {name: self.sealed(row[name]) for name in SEALED.get(table, ()) if name in row}
        marks = ", ".join("?" * len(row))
        self.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())

    def sealed(self, value: object) -> object:
        """As a column in `SEALED` stores it."""
        if self._key and self._key.public and value is not None and not is_sealed(value):
            return seal(value, self._key.public)
        return value

    def copy_under(self, key: Key) -> "Records":
        """In memory, and sealed as that key has it."""
        self.require_administrator()
        copy = Records(source=self._source, key=key)
        with copy.change():
            for table in EVERY_TABLE:
                for row in self.rows(f"SELECT * FROM {table} ORDER BY rowid"):
                    copy.insert(table, **row)
        return copy

    def append(self, table: str, **row: object) -> str:
        """A row with the time, under an ID that no other laptop will give."""
        identity = secrets.token_hex(12)
        self.insert(table, **{"id": identity, "time": now()} | row)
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
