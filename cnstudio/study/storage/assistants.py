"""Assistants, who run participants without being able to read what the study holds on them.

An assistant's passphrase gives a key pair. The study's file key is sealed to each of those in a
small file beside the study, since nothing inside can be read before it is open.
"""

import base64
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from cnstudio.errors import UserError
from cnstudio.files.atomic import privately, write_for_user
from cnstudio.study.storage import backups, sealing
from cnstudio.study.storage.audit import Action, audit, note_failed_unlock
from cnstudio.study.storage.keys import Key, derive_key, new_key
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.study import Study


class _KeyFile(msgspec.Struct):
    keys: list[bytes]
    format: int = 1


def assistants(study: Records) -> dict[str, bytes]:
    """The public key of each one who has not been removed."""
    rows = study.rows("SELECT * FROM assistants ORDER BY turn, time, id")
    latest = {row["name"]: row["public_key"] for row in rows}
    return {name: base64.b64decode(key) for name, key in sorted(latest.items()) if key}


def assistant_with(study: Records, typed_key: Key) -> str | None:
    public = _public(typed_key)
    return next((name for name, key in assistants(study).items() if key == public), None)


def add_assistant(study: Study, name: str, passphrase: str) -> list[str]:
    """Or gives one a new passphrase. Returns what went wrong with the backups."""
    study.require_administrator()
    if not (name := " ".join(name.split())):
        raise UserError("Type the assistant's name. It will appear in the audit trail.")
    name = next((each for each in assistants(study) if each.casefold() == name.casefold()), name)
    own = new_key(passphrase, study.key.salt, [study.name, name])
    if own.opens(study.key) or assistant_with(study, own) not in (None, name):
        raise UserError("Someone else in this study has that passphrase. Choose another.")
    with study.change():
        _record(study, name, base64.b64encode(_public(own)).decode())
        audit(study, Action.ADDED_ASSISTANT, name)
    return admit_assistants(study) + backups.back_up(study)


def remove_assistant(study: Study, name: str) -> None:
    study.require_administrator()
    if name not in assistants(study):
        raise UserError(f"The study has no assistant called '{name}'.")
    with study.change():
        _record(study, name, None)
        audit(study, Action.REMOVED_ASSISTANT, name)
    admit_assistants(study)


def admit_assistants(study: Study) -> list[str]:
    """Makes this copy open to the present assistants alone. Returns what went wrong."""
    admitted, problems = assistants(study), []
    if admitted and not study.key.public:
        problems = backups.rekey_with_backups(study, study.key.with_assistants())
    if public := study.key.public:
        shared = [study.key.secret.hex(), public.hex()]
        content = _KeyFile([sealing.seal(shared, each) for each in admitted.values()])
        with privately():
            write_for_user(key_file(study.path), msgspec.json.encode(content))
    return problems


def key_file(study: Path) -> Path:
    return study.with_name(f"{study.name}.assistants")


def assistants_key(study: Path, typed_key: Key) -> Key | None:
    """What the key file holds for whoever typed that."""
    with suppress(OSError, msgspec.MsgspecError):  # an administrator's unlocking writes it again
        for sealed in msgspec.json.decode(key_file(study).read_bytes(), type=_KeyFile).keys:
            with suppress(sealing.BrokenSealError):  # it is another's
                secret, public = sealing.unseal(sealed, typed_key.as_assistant)
                return Key(typed_key.salt, bytes.fromhex(secret), None, bytes.fromhex(public))
    return None


def staff_check(study: Study) -> Callable[[str], bool]:
    """Whether a passphrase is anyone's. It leaves the file alone, which a run may be saving to."""
    key, path, publics = study.key, study.path, set(assistants(study).values())

    def is_staff(typed: str) -> bool:
        typed_key = derive_key(key.salt, typed)
        if not (is_known := typed_key.opens(key) or _public(typed_key) in publics):
            note_failed_unlock(path)
        return is_known

    return is_staff


def _public(typed_key: Key) -> bytes:
    return sealing.public_key(typed_key.as_assistant)


def _record(study: Study, name: str, public_key: str | None) -> None:
    study.append("assistants", turn=study.next_turn("assistants"), name=name, public_key=public_key)
