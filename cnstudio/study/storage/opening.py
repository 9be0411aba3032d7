"""Making, unlocking, locking and restoring a study's file."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.files.export import file_name_from
from cnstudio.locations import studies_folder, study_backups_folder
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.storage import backups, bundle_file, encrypted_copies
from cnstudio.study.storage.keys import Key, derive_key, new_key, salt_of, wrong_passphrase
from cnstudio.study.storage.merging import add_rows
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.study import MASTER, SUFFIX, DamagedStudyError, Study
from cnstudio.study.storage.versions import save_protocol


class RestorableStudyError(DamagedStudyError):
    """The passphrase is right, and there is a backup."""


def known_studies() -> list[Path]:
    return sorted(studies_folder().glob(f"*{SUFFIX}"), key=lambda path: path.name.casefold())


def usual_path(name: str) -> Path:
    if not (stem := file_name_from(name)):
        raise UserError("Give the study a name.")
    return studies_folder() / f"{stem}{SUFFIX}"


def create_study(path: Path, name: str, protocol: Protocol, passphrase: str) -> Study:
    _check_free(path)
    key = new_key(passphrase)
    with closing(Records()) as records:
        records.set_facts(name=name, laptop=MASTER)
        records.append("laptops", number=MASTER, name="Master")
        save_protocol(records, protocol)
        return _place(records, path, key)


def open_study(path: Path, typed: str) -> Study:
    """With the passphrase or the recovery key."""
    key = derive_key(salt_of(path), typed)
    if path.suffix.lower() == bundle_file.SUFFIX:
        raise UserError(f"{path.name} is a bundle. Merge it into a study, or set one up from it.")
    try:
        study = Study(path, key)
    except (encrypted_copies.UndecipherableError, DamagedStudyError) as error:
        if found := _latest_backup(path, typed):
            found[0].close()
            raise RestorableStudyError(f"{path.name} is damaged. Restore its backup.") from None
        if isinstance(error, DamagedStudyError):
            raise UserError(
                f"{error} No backup on this computer opens with that passphrase. Set the study up "
                "again from a backup elsewhere, or from its last bundle."
            ) from None
        raise wrong_passphrase(path, typed) from None
    with suppress(UserError):  # a full disk must not keep the study shut
        if study.fact("path") != str(study.path):
            study.set_facts(path=str(study.path))
            backups.back_up(study)
        backups.scrub(study)
    return study


def close_study(study: Study) -> list[str]:
    """Returns what went wrong with its backup."""
    with closing(study):
        return backups.back_up(study) if study.changes != study.changes_backed_up else []


def restore_study(path: Path, typed: str) -> Study:
    """From the newest backup that is sound. The damaged file is kept beside the backups."""
    with suppress(RestorableStudyError), closing(open_study(path, typed)):
        raise UserError(f"{path.name} is not damaged, so it was left as it is.")
    found = _latest_backup(path, typed)
    assert found
    records, key = found
    with closing(records), explaining_write(path):
        shutil.copyfile(path, backups.set_aside(path, key.salt, records.fact("laptop")))
        return _place(records, path, key)


def set_up_from_bundle(bundle: Path, typed: str, path: Path) -> Study:
    """A new laptop from the bundle that was issued for it, or a lost one from its last bundle."""
    _check_free(path)
    records, key = bundle_file.unlock_bundle(bundle, typed)
    with closing(records):
        laptop = records.fact("laptop")
        if laptop is None:
            raise UserError(f"{bundle.name} only updates a laptop. Merge it into the study there.")
        # An old bundle must not undo a withdrawal, or lose a run, that this computer knows of.
        for backup in backups.backups_in(study_backups_folder(), key.salt, laptop)[:1]:
            with suppress(UserError), closing(bundle_file.read_bundle(backup, key)) as known:
                add_rows(records, known)
        return _place(records, path, key)


def change_passphrase(study: Study, passphrase: str) -> list[str]:
    """This copy and its backups get a new key, and so a new recovery key."""
    old_key, key = study.key, new_key(passphrase, study.key.salt)
    backups.mark_for_scrubbing(study)
    study.rekey(key)
    problems = backups.back_up(study)
    left = backups.scrub(study, old_key)
    return problems + [f"{path} still opens with the old passphrase." for path in left]


def delete_study(study: Study) -> None:
    """This copy, with the backups that can be reached."""
    files = [*backups.own_files(study), study.path]
    study.close()
    for file in files:
        with explaining_write(file):
            file.unlink(missing_ok=True)


def _check_free(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise UserError(f"The name of a study's file must end in {SUFFIX}.")
    if path.exists():
        raise UserError(f"{path} already exists, and is never overwritten. Choose another name.")


def _place(records: Records, path: Path, key: Key) -> Study:
    records.set_facts(path=str(path.absolute()))
    with explaining_write(path):
        if path.parent == studies_folder():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        Path(f"{path}-journal").unlink(missing_ok=True)  # it would be played into the new file
        encrypted_copies.save(records, path, key)
    backups.back_up(study := Study(path, key))
    return study


def _latest_backup(path: Path, typed: str) -> tuple[Records, Key] | None:
    """Of any study at this path if none has its salt, since the damage may be in the salt."""
    keys: dict[bytes, Key] = {}
    folder = study_backups_folder()
    for backup in backups.backups_in(folder, salt_of(path)) or backups.backups_in(folder):
        with suppress(UserError):
            salt = salt_of(backup)
            keys[salt] = keys.get(salt) or derive_key(salt, typed)
            records = bundle_file.read_bundle(backup, keys[salt])
            if records.fact("path") == str(path.absolute()):
                return records, keys[salt]
            records.close()
    return None
