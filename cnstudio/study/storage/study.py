"""One laptop's copy of a study, unlocked."""

from contextlib import closing
from pathlib import Path

import filelock
import sqlcipher3

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.locations import home_folder
from cnstudio.study.storage.encrypted_copies import UndecipherableError
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.records import Records, connect
from cnstudio.worker.process import forbid_core_dumps

SUFFIX = ".cnstudy"
MASTER = 1


class DamagedStudyError(UserError):
    pass


class Study(Records):
    """Open one through `opening`. It stays locked against other windows until it is closed."""

    def __init__(self, path: Path, key: Key) -> None:
        self.path = path.absolute()
        self.key = key
        self._lock = _lock(self.path)
        forbid_core_dumps()
        try:
            _check_sound(path, key)
            super().__init__(connect(path, key), path)
        except BaseException:
            self._lock.release()
            raise
        self.name: str = self.fact("name")
        self.laptop: int = self.fact("laptop")
        self.changes_backed_up = self.changes

    @property
    def is_master(self) -> bool:
        return self.laptop == MASTER

    @property
    def laptop_name(self) -> str:
        return laptop_names(self)[self.laptop]

    @property
    def changes(self) -> int:
        return int(self.database.conn.total_changes)

    def rekey(self, key: Key) -> None:
        self.database.execute(f'PRAGMA rekey = "{key.for_sqlcipher}"')
        try:  # SQLCipher reports no failure of its own
            with closing(connect(self.path, key)) as proof:
                proof.table_names()
        except sqlcipher3.Error:
            raise UserError(f"Could not change the passphrase of {self.path.name}.") from None
        self.key = key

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
    raise UndecipherableError(f"{path.name} cannot be deciphered.")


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
