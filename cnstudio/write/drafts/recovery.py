"""Opening the library, and putting a damaged one right from its backups."""

from contextlib import suppress
from pathlib import Path

from sqlite_utils import Database

from cnstudio.files.atomic import move_into_place, write_atomically
from cnstudio.files.export import distinct_name
from cnstudio.store.database import open_database
from cnstudio.write.drafts import clock
from cnstudio.write.drafts.backups import Backups
from cnstudio.write.drafts.salvage import salvage
from cnstudio.write.drafts.schema import FORMAT, read_leniently
from cnstudio.write.drafts.seals import keep_sealed
from cnstudio.write.drafts.soundness import is_damaged, is_sound_image


def open_library(path: Path) -> Database:
    database = open_database(path, FORMAT)
    read_leniently(database.conn)
    keep_sealed(database.conn)
    return database


def damaged_files(library: Path) -> list[Path]:
    """Those that earlier repairs have set aside."""
    return sorted(library.parent.glob("drafts-damaged-*.sqlite"))


def open_or_recover(path: Path, backups: Backups) -> tuple[Database, str]:
    """The library, and what the user must be told about it, if anything."""
    if not path.exists():
        path.touch(0o600)  # manuscripts are not for other accounts to read
    is_lost = not path.stat().st_size and bool(backups.newest_first())
    if not is_lost and not is_damaged(path):
        return open_library(path), ""

    taken = (file.stem for file in damaged_files(path))
    damaged = path.with_stem(distinct_name(f"drafts-damaged-{clock.now():%Y%m%dT%H%M%S}", taken))
    move_into_place(path, damaged)
    with suppress(FileNotFoundError):  # it would be played back into the restored file
        move_into_place(Path(f"{path}-journal"), Path(f"{damaged}-journal"))
    path.touch(0o600)  # if the rest fails, the next start finds this empty, and tries again
    source = "No usable backup was found"
    for time, backup in backups.newest_first():
        if is_sound_image(image := backup.read_bytes()):
            write_atomically(path, image)
            source = f"It was restored from the backup of {time.astimezone():%d %B %Y, %H:%M}"
            break
    database = open_library(path)
    if is_lost:
        damaged.unlink()
        return database, f"The draft library was missing or empty. {source}."
    salvage(damaged, database)
    return database, (
        f"The draft library was damaged. {source}, and all newer work that could still be read "
        f"was carried over. Check your latest changes. The damaged file is kept as {damaged}."
    )
