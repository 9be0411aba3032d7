"""Rolling copies of the library's file. They are numbered, since a clock may be set back."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from sqlite_utils import Database

from cnstudio.files.atomic import write_atomically
from cnstudio.store.database import bring_up_to_date
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.schema import FORMAT
from cnstudio.write.drafts.seals import keep_sealed
from cnstudio.write.drafts.soundness import is_sound_image

_INTERVAL = timedelta(minutes=10)
_LATEST_KEPT = 3
_DAYS_KEPT = 7
_TIME = "%Y%m%dT%H%M%S%z"
_NAME = re.compile(r"drafts-(?:(\d+)-)?(\d{8}T.+)\.sqlite")  # the first release gave no number


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self) -> list[tuple[datetime, Path]]:
        return [(time, path) for _, time, path in reversed(self._numbered())]

    def is_due(self) -> bool:
        now = clock.now()
        return not any(now - _INTERVAL < time <= now for time, _ in self.newest_first()[:1])

    def add(self, image: bytes) -> None:
        """A damaged library is refused, or it would push the good copies out."""
        if not is_sound_image(image):
            raise sqlite3.DatabaseError("their file is damaged. Restart CN Studio to repair it")
        self.folder.mkdir(0o700, exist_ok=True)
        self._remove_unfinished()
        number = max((number for number, _, _ in self._numbered()), default=0) + 1
        write_atomically(self.folder / f"drafts-{number:06}-{clock.now():{_TIME}}.sqlite", image)
        copies = [(path, time) for _, time, path in self._numbered()]
        daily = clock.last_of_each(clock.local_day, copies)
        for path, _ in copies[:-_LATEST_KEPT]:
            if path not in daily[-_DAYS_KEPT:]:
                path.unlink()

    def change_each(self, change: Callable[[Database], object]) -> None:
        """One that is damaged is removed, as nobody can tell what it still holds."""
        self._remove_unfinished()
        for _, path in self.newest_first():
            if not is_sound_image(image := path.read_bytes()):
                path.unlink()
                continue
            with closing(Database(memory=True, execute_plugins=False)) as database:
                database.conn.deserialize(image)
                bring_up_to_date(database, path, FORMAT)
                keep_sealed(database.conn)
                before = database.conn.total_changes
                with database.atomic():
                    change(database)
                if database.conn.total_changes != before:
                    write_atomically(path, database.conn.serialize())

    def _numbered(self) -> list[tuple[int, datetime, Path]]:
        """Oldest first. A file that the user put here is left alone."""
        found = []
        for path in self.folder.glob("drafts-*.sqlite"):
            if name := _NAME.fullmatch(path.name):
                with suppress(ValueError):
                    found.append((int(name[1] or 0), datetime.strptime(name[2], _TIME), path))
        return sorted(found)

    def _remove_unfinished(self) -> None:
        for unfinished in self.folder.glob(".*.partial"):
            unfinished.unlink()
