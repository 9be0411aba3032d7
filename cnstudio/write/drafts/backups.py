"""Rolling copies of the library's file."""

import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from cnstudio.files.atomic import write_atomically
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.schema import checksum

_INTERVAL = timedelta(minutes=10)
_LATEST_KEPT = 3
_DAYS_KEPT = 7
_NAME = "drafts-%Y%m%dT%H%M%S%z.sqlite"


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self) -> list[tuple[datetime, Path]]:
        found = []
        for path in self.folder.glob("drafts-*.sqlite"):
            with suppress(ValueError):  # a file that the user put here is left alone
                found.append((datetime.strptime(path.name, _NAME), path))
        return sorted(found, reverse=True)

    def is_due(self) -> bool:
        now = clock.now()
        return not any(now - _INTERVAL < time <= now for time, _ in self.newest_first())

    def add(self, image: bytes) -> None:
        """A damaged library is refused, or it would push the good copies out."""
        if not is_sound_image(image):
            raise sqlite3.DatabaseError("their file is damaged. Restart CN Studio to repair it")
        self.folder.mkdir(0o700, exist_ok=True)
        for unfinished in self.folder.glob(".*.partial"):
            unfinished.unlink()
        now = clock.now()
        write_atomically(self.folder / now.strftime(_NAME), image)
        copies = self.newest_first()
        times = [time for time, _ in copies]
        daily = clock.last_of_each(clock.local_day, times)
        for time, path in copies:
            if time not in (now, *times[:_LATEST_KEPT], *daily[-_DAYS_KEPT:]):
                path.unlink()


def is_sound_image(image: bytes) -> bool:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.deserialize(image or b"empty")  # no bytes at all would be a MemoryError
            return has_sound_structure(connection) and has_sound_texts(connection)
        except sqlite3.Error:
            return False


def has_sound_structure(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")


def has_sound_texts(connection: sqlite3.Connection) -> bool:
    rows = connection.execute("SELECT CAST(body AS BLOB), checksum FROM drafts")
    return all(checksum((body or b"").decode(errors="replace")) == stored for body, stored in rows)
