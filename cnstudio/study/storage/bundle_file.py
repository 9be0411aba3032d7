"""A bundle: an encrypted copy of a study, and then a seal with a checksum.

The seal tells a damaged bundle from a wrong passphrase, which the cipher alone cannot.
"""

import hashlib
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import replacing
from cnstudio.files.decoding import read_file
from cnstudio.study.storage import encrypted_copies
from cnstudio.study.storage.keys import (
    Key,
    WrongPassphraseError,
    derive_key,
    salt_of,
    wrong_passphrase,
)
from cnstudio.study.storage.records import Records

SUFFIX = ".cnbundle"
_LIMIT_MEGABYTES = 1000
_MARK = b"CN Studio bundle "
_VERSION = 2
_CHECKSUM_BYTES = 32


def write_bundle(records: Records, path: Path, key: Key) -> None:
    with replacing(path) as partial:
        encrypted_copies.write(records, partial, key)
        sealed = _MARK + bytes([_VERSION])
        with partial.open("r+b") as file:
            checksum = hashlib.file_digest(file, "sha256")
            checksum.update(sealed)
            file.write(sealed + checksum.digest())


def read_bundle(path: Path, key: Key) -> Records:
    """With the key of the study that it should belong to."""
    _check_seal(path)
    if salt_of(path) != key.salt:
        raise UserError(f"{path.name} belongs to another study.")
    try:
        return encrypted_copies.load(path, key)
    except encrypted_copies.UndecipherableError:
        raise WrongPassphraseError(
            f"{path.name} was written with a different passphrase from the one that this copy has."
        ) from None


def unlock_bundle(path: Path, typed: str) -> Records:
    try:
        return read_bundle(path, derive_key(salt_of(path), typed))
    except WrongPassphraseError:
        raise wrong_passphrase(path, typed) from None


def _check_seal(path: Path) -> None:
    data = read_file(path, _LIMIT_MEGABYTES)
    content, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
    if not content[:-1].endswith(_MARK) or hashlib.sha256(content).digest() != checksum:
        raise UserError(
            f"{path.name} is damaged, or is not a bundle. Write it again on the laptop that it "
            "came from, and eject the stick before pulling it out."
        )
    if content[-1] > _VERSION:
        raise UserError(f"{path.name} was written by a newer CN Studio. Update the app to open it.")
