"""One laptop's copy of a study, unlocked."""

from contextlib import closing
from pathlib import Path

import filelock
import sqlcipher3

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.locations import home_folder
from cnstudio.study.storage.encrypted_copies import UndecipherableError, save
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.laptops import MASTER, READING_COPY, laptop_name
from cnstudio.study.storage.records import Records, connect
from cnstudio.worker.process import forbid_core_dumps

SUFFIX = ".cnstudy"


class DamagedStudyError(UserError):
    pass


class Study(Records):
    """Open one through `opening`. It stays locked against other windows until it is closed."""

    def __init__(self, path: Path, key: Key) -> None:
        self.path = path.absolute()
        self._lock = _lock(self.path)
        forbid_core_dumps()
        try:
            _check_sound(path, key)
            super().__init__(connect(path, key), path, key)
        except BaseException:
            self._lock.release()
            raise
        self.name: str = self.fact("name")
        self.laptop: int = self.fact("laptop")
        self.has_weak_passphrase = False
        self.changes_backed_up = self.changes

    @property
    def is_master(self) -> bool:
        return self.laptop == MASTER

    @property
    def is_reading_copy(self) -> bool:
        return self.laptop == READING_COPY

    @property
    def laptop_name(self) -> str:
        return laptop_name(self, self.laptop)

    @property
    def changes(self) -> int:
        return int(self.database.conn.total_changes)

    def require_master(self, action: str) -> None:
        self.require_administrator()
        if not self.is_master:
            raise UserError(f"Only the master copy can {action}.")

    def rekey(self, key: Key) -> None:
        """The file is replaced whole, so a crash leaves it under one key or the other."""
        with closing(self.copy_under(key)) as copy:
            self.database.close()  # Windows cannot replace a file that is open
            try:
                with explaining_write(self.path):
                    save(copy, self.path)
                self._key = key
            finally:
                self._lock.release()
                self._lock = _lock(self.path)
                self.database = connect(self.path, self.key)

    def close(self) -> None:
        super().close()
        self._lock.release()


def _check_sound(path: Path, key: Key) -> None:
    is_damaged = not path.stat().st_size  # SQLite would take that for a new database
    try:
        with closing(connect(path, key)) as database:
            is_damaged = bool(database.table_names()) or is_damaged  # the key fits
            verdict = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
            if verdict == "ok" and database.table_names():
                return
    except (sqlcipher3.Error, MemoryError) as error:
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if code.startswith(("CANTOPEN", "BUSY", "IOERR", "READONLY")):
            raise UserError(f"Could not open {path}: {error}.") from None
    if is_damaged:
        raise DamagedStudyError(f"{path.name} is damaged.")
    raise UndecipherableError(path)


def _lock(path: Path) -> filelock.BaseFileLock:
    folder = home_folder() / "locks"
    with explaining_write(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # By the file itself, under whatever name it is reached.
        name = f"{path.stat().st_dev:x}-{path.stat().st_ino:x}.lock"
        lock = filelock.FileLock(folder / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UserError(f"{path.name} is open in CN Studio. Lock it there first.") from None
    return lock
