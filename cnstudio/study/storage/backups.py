"""Rolling backups, each a bundle: in the data folder, and in a second that the lab may choose."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.locations import study_backups_folder
from cnstudio.study.storage import bundle_file
from cnstudio.study.storage.keys import Key
from cnstudio.study.storage.merging import add_rows, withdrawn
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.study import Study

_KEPT = 10


def backups_in(folder: Path, salt: bytes | None = None, laptop: int | None = None) -> list[Path]:
    """Newest first. A name holds a count, as an offline laptop's clock may be anything."""
    found = folder.glob(f"{_prefix(salt, laptop) if salt else 'backup-'}*{bundle_file.SUFFIX}")
    return sorted(found, key=lambda path: (_count(path), path.name), reverse=True)


def second_folder(study: Study) -> Path | None:
    chosen = study.fact("second_backup_folder")
    return Path(chosen) if chosen else None


def choose_second_folder(study: Study, folder: Path | None) -> None:
    if folder:
        _write(study, folder)
        # Remembered for good, so that an erasure still looks there.
        used = {*(study.fact("backup_folders_used") or []), str(folder.absolute())}
        study.set_facts(backup_folders_used=sorted(used))
    study.set_facts(second_backup_folder=folder and str(folder.absolute()))


def back_up(study: Study) -> list[str]:
    """Returns what went wrong, since the study itself is saved either way."""
    problems = []
    with suppress(OSError):  # writing there then says what is wrong
        study_backups_folder().mkdir(0o700, parents=True, exist_ok=True)
    for folder in filter(None, [study_backups_folder(), second_folder(study)]):
        try:
            _write(study, folder)
        except UserError as error:
            problems.append(f"No backup was made in {folder}. {error}")
    if not problems:
        study.changes_backed_up = study.changes
    return problems


def mark_for_scrubbing(study: Study) -> None:
    """In the same change as a withdrawal or a new key, so that no crash can come between them."""
    study.set_facts(unscrubbed=[*map(str, _folders(study))])


def rekey_with_backups(study: Study, key: Key) -> list[str]:
    """Returns what went wrong with the backups."""
    old_key = study.key
    mark_for_scrubbing(study)
    study.rekey(key)
    problems = back_up(study)
    return problems + [
        f"{path} could not be changed, and still opens with the old passphrase."
        for path in scrub(study, old_key)
    ]


def own_files(study: Study) -> list[Path]:
    pattern = f"*{_prefix(study.key.salt, study.laptop)}*"
    return [path for folder in _folders(study) for path in folder.glob(pattern)]


def _folders(study: Study) -> list[Path]:
    return [study_backups_folder(), *map(Path, study.fact("backup_folders_used") or [])]


def scrub(study: Study, old_key: Key | None = None) -> list[Path]:
    """Takes the withdrawn out of the backups. Returns what is left to do at the next unlocking."""
    marked = [*map(Path, study.fact("unscrubbed") or [])]
    left = {folder: list(_scrub_folder(study, folder, old_key)) for folder in marked}
    if marked:
        study.set_facts(unscrubbed=[str(folder) for folder in marked if left[folder]])
    return [path for paths in left.values() for path in paths]


def _scrub_folder(study: Study, folder: Path, old_key: Key | None) -> Iterator[Path]:
    salt, own = study.key.salt, _prefix(study.key.salt, study.laptop)
    # An empty mount point looks like a folder that is clean.
    if not backups_in(folder, salt) and folder != study_backups_folder():
        yield folder
    for path in list(folder.glob(f"*{_prefix(salt)}*")):
        if path.name.startswith("._"):  # a file's attributes, which macOS puts beside it on a stick
            continue
        try:
            if copy := _read(path, study.key) or (old_key and _read(path, old_key)):
                with closing(copy):
                    key = study.key if own in path.name else copy.key
                    if withdrawn(study) - withdrawn(copy) or key != copy.key:
                        add_rows(copy, study, ["withdrawals"])
                        bundle_file.write_bundle(copy, path, key)
            elif own in path.name:
                path.unlink()  # damaged or half written, so it cannot be cleaned
            else:
                yield path
        except OSError:
            yield path


def _read(path: Path, key: Key) -> Records | None:
    try:
        return bundle_file.read_bundle(path, key)
    except UserError:
        return None


def _write(study: Study, folder: Path) -> None:
    if not folder.is_dir():
        raise UserError("The folder cannot be found. If it is on a USB stick, plug the stick in.")
    earlier = backups_in(folder, study.key.salt, study.laptop)
    count = _count(earlier[0]) + 1 if earlier else 1
    name = f"{_prefix(study.key.salt, study.laptop)}{count:06}-{datetime.now(UTC):%Y%m%dT%H%MZ}"
    path = folder / f"{name}{bundle_file.SUFFIX}"
    with explaining_write(path):
        bundle_file.write_bundle(study, path, study.key)
        for old in earlier[_KEPT - 1 :]:
            old.unlink()


def set_aside(damaged: Path, salt: bytes, laptop: int) -> Path:
    """Where a damaged study is kept: among the backups, so that an erasure finds it."""
    return study_backups_folder() / f"{_prefix(salt, laptop)}{damaged.stat().st_mtime_ns}.damaged"


def _prefix(salt: bytes, laptop: int | None = None) -> str:
    return f"backup-{salt.hex()[:12]}-" + ("" if laptop is None else f"P{laptop:02}-")


def _count(path: Path) -> int:
    count = "".join(path.name.split("-")[3:4])
    return int(count) if count.isdecimal() else 0
