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
from cnstudio.study.storage.assistants import (
    admit_assistants,
    assistant_with,
    assistants_key,
    key_file,
)
from cnstudio.study.storage.audit import (
    Action,
    administrator,
    audit,
    note_failed_unlock,
    take_in_failed_unlocks,
)
from cnstudio.study.storage.codes import read_recovery_key
from cnstudio.study.storage.export_log import remove_unfinished_exports
from cnstudio.study.storage.keys import (
    Key,
    derive_key,
    new_key,
    salt_of,
    weakness,
    wrong_passphrase,
)
from cnstudio.study.storage.laptops import READING_COPY, add_laptop, laptop_name
from cnstudio.study.storage.merging import add_rows
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.study import SUFFIX, DamagedStudyError, Study
from cnstudio.study.storage.versions import save_protocol


class RestorableStudyError(DamagedStudyError):
    """The passphrase is right, and there is a backup."""


def known_studies() -> list[Path]:
    return sorted(studies_folder().glob(f"*{SUFFIX}"), key=lambda path: path.name.casefold())


def usual_path(name: str) -> Path:
    if not (stem := file_name_from(name)):
        raise UserError("Give the study a name.")
    return studies_folder() / f"{stem}{SUFFIX}"


def create_study(
    path: Path, name: str, protocol: Protocol, passphrase: str, user: str = ""
) -> Study:
    """`user`, here and below, is the name that an administrator gives for the audit trail."""
    _check_free(path)
    with closing(Records(key=new_key(passphrase, None, [name]))) as records:
        records.set_facts(name=name, laptop=add_laptop(records, "Master"))
        save_protocol(records, protocol)
        return _place(records, path, user, Action.CREATED)


def open_study(path: Path, typed: str, user: str = "") -> Study:
    """With the passphrase, the recovery key, or an assistant's passphrase."""
    key = derive_key(salt_of(path), typed)
    if path.suffix.lower() == bundle_file.SUFFIX:
        raise UserError(f"{path.name} is a bundle. Merge it into a study, or set one up from it.")
    try:
        study = _unlock(path, key, user)
    except (encrypted_copies.UndecipherableError, DamagedStudyError) as error:
        if found := _latest_backup(path, typed):
            found.close()
            raise RestorableStudyError(f"{path.name} is damaged. Restore its backup.") from None
        if isinstance(error, DamagedStudyError):
            raise UserError(
                f"{error} No backup on this computer opens with that passphrase. If you are an "
                "assistant, ask an administrator to unlock the study. Otherwise, set it up again "
                "from a backup that is kept elsewhere, or from the last bundle that it wrote."
            ) from None
        note_failed_unlock(path)
        raise wrong_passphrase(path, typed) from None
    is_recovery_key = bool(read_recovery_key(typed))
    study.has_weak_passphrase = not is_recovery_key and bool(weakness(typed, [study.name]))
    with suppress(UserError):  # a full disk must not keep the study shut
        remove_unfinished_exports(study)
        take_in_failed_unlocks(study)
        audit(study, Action.UNLOCKED, "With the recovery key" if is_recovery_key else "")
        admit_assistants(study)
        study.changes_backed_up = study.changes  # or ten looks would replace all ten backups
        if study.fact("path") != str(study.path):
            study.set_facts(path=str(study.path))
            backups.back_up(study)
        backups.scrub(study)
    return study


def prove_administrator(study: Study, typed: str) -> None:
    """For what must not be done by whoever finds the study unlocked."""
    study.require_administrator()
    if not study.key.answers_to(typed):
        audit(study, Action.FAILED_TO_UNLOCK, "When asked for the passphrase again")
        raise UserError("That is not the study's passphrase.")


def _unlock(path: Path, typed_key: Key, user: str) -> Study:
    for key in filter(None, [assistants_key(path, typed_key), *typed_key.forms()]):
        with suppress(encrypted_copies.UndecipherableError):
            study = Study(path, key)
            if not study.is_blind:
                study.user = administrator(user)
                return study
            if name := assistant_with(study, typed_key):
                study.user = f"{name} (assistant)"
                return study
            study.close()
    raise encrypted_copies.UndecipherableError(path)


def close_study(study: Study) -> list[str]:
    """Returns what went wrong with its backup."""
    with closing(study):
        return backups.back_up(study) if study.changes != study.changes_backed_up else []


def restore_study(path: Path, typed: str, user: str = "") -> Study:
    """From the newest backup that is sound. The damaged file is kept beside the backups."""
    with suppress(RestorableStudyError), closing(open_study(path, typed, user)):
        raise UserError(f"{path.name} is not damaged, so it was left as it is.")
    records = _latest_backup(path, typed)
    assert records
    with closing(records), explaining_write(path):
        shutil.copyfile(path, backups.set_aside(path, records.key.salt, records.fact("laptop")))
        return _place(records, path, user, Action.RESTORED)


def set_up_from_bundle(bundle: Path, typed: str, path: Path, user: str = "") -> Study:
    """A new laptop from the bundle that was issued for it, or else a copy for reading."""
    _check_free(path)
    with closing(bundle_file.unlock_bundle(bundle, typed)) as records:
        laptop = records.fact("laptop")
        if laptop is None:
            raise UserError(
                f"{bundle.name} cannot set up a new laptop. Merge it into the study on a laptop "
                "that is already set up."
            )
        # An old bundle must not undo a withdrawal, or lose a run, that this computer knows of.
        for backup in backups.backups_in(study_backups_folder(), records.key.salt, laptop)[:1]:
            with (
                suppress(UserError),
                closing(bundle_file.read_bundle(backup, records.key)) as known,
            ):
                add_rows(records, known)
                records.set_facts(version_in_force=known.fact("version_in_force"))
        if (original := records.fact("path")) and laptop != READING_COPY:
            records.set_facts(laptop=READING_COPY, copy_of=laptop, original_path=original)
        return _place(records, path, user, Action.SET_UP, f"From {bundle.name}")


def take_over(study: Study) -> None:
    """Makes a reading copy the laptop, or the master, that it was made from and that is lost."""
    study.require_administrator()
    if not study.is_reading_copy:
        raise UserError(f"This copy is {study.laptop_name} already.")
    laptop, original = study.fact("copy_of"), Path(study.fact("original_path"))
    if original != study.path and original.is_file() and salt_of(original) == study.key.salt:
        raise UserError(
            f"{laptop_name(study, laptop)} is not lost: it is still on this computer, as "
            f"{original}."
        )
    earlier = backups.own_files(study)
    with study.change():
        study.set_facts(laptop=laptop)
        audit(study, Action.TOOK_OVER, f"As {laptop_name(study, laptop)}")
    study.laptop = laptop
    if not backups.back_up(study):
        _delete(earlier)


def change_passphrase(study: Study, passphrase: str) -> list[str]:
    """This copy and its backups get a new key, and so a new recovery key."""
    study.require_administrator()
    key = new_key(passphrase, study.key.salt, [study.name])
    if assistant_with(study, key):
        raise UserError("That is an assistant's passphrase. Choose another.")
    problems = backups.rekey_with_backups(study, key.with_assistants() if study.key.public else key)
    audit(study, Action.CHANGED_PASSPHRASE)
    study.has_weak_passphrase = False
    return problems + admit_assistants(study)


def delete_study(study: Study) -> None:
    """This copy, with the backups that can be reached."""
    study.require_administrator()
    files = [*backups.own_files(study), key_file(study.path), study.path]
    study.close()
    _delete(files)


def _delete(files: list[Path]) -> None:
    for file in files:
        with explaining_write(file):
            file.unlink(missing_ok=True)


def _check_free(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise UserError(f"The name of a study's file must end in {SUFFIX}.")
    if path.exists():
        raise UserError(f"{path} already exists, and is never overwritten. Choose another name.")


def _place(records: Records, path: Path, user: str, action: Action, detail: str = "") -> Study:
    records.user = administrator(user)
    records.set_facts(path=str(path.absolute()), written_on=None)
    audit(records, action, detail)
    with explaining_write(path):
        if path.parent == studies_folder():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        Path(f"{path}-journal").unlink(missing_ok=True)  # it would be played into the new file
        encrypted_copies.save(records, path)
    study = Study(path, records.key)
    study.user = records.user
    admit_assistants(study)
    backups.back_up(study)
    return study


def _latest_backup(path: Path, typed: str) -> Records | None:
    """Of any study at this path if none has its salt, since the damage may be in the salt."""
    keys: dict[bytes, Key] = {}
    folder = study_backups_folder()
    for backup in backups.backups_in(folder, salt_of(path)) or backups.backups_in(folder):
        with suppress(UserError):
            salt = salt_of(backup)
            keys[salt] = keys.get(salt) or derive_key(salt, typed)
            records = bundle_file.read_bundle(backup, keys[salt])
            if records.fact("path") == str(path.absolute()):
                return records
            records.close()
    return None
