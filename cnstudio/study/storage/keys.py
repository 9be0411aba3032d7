"""A study's key. The recovery key is that key itself, written out."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from cnstudio.errors import UserError, explaining
from cnstudio.study.storage import codes

SHORTEST_PASSPHRASE = 10
_SALT_BYTES = 16
# SQLCipher 4's own derivation, so that any tool for it opens a study with the passphrase.
_ROUNDS = 256_000


class WrongPassphraseError(UserError):
    pass


@dataclass(frozen=True)
class Key:
    salt: bytes  # every file of a study starts with it, in the clear, so it names the study
    secret: bytes = field(repr=False)

    @property
    def for_sqlcipher(self) -> str:
        return f"x'{self.secret.hex()}{self.salt.hex()}'"

    @property
    def recovery_key(self) -> str:
        return codes.recovery_key(self.secret)

    def answers_to(self, typed: str) -> bool:
        return secrets.compare_digest(derive_key(self.salt, typed).secret, self.secret)


def derive_key(salt: bytes, typed: str) -> Key:
    """From a passphrase or a recovery key."""
    passphrase = _tidied(typed).encode(errors="replace")
    secret = codes.read_recovery_key(typed)
    return Key(salt, secret or hashlib.pbkdf2_hmac("sha512", passphrase, salt, _ROUNDS, 32))


def new_key(passphrase: str, salt: bytes | None = None) -> Key:
    if len(_tidied(passphrase)) < SHORTEST_PASSPHRASE:
        raise UserError(
            f"A passphrase needs at least {SHORTEST_PASSPHRASE} characters. "
            "Four unrelated words make a good one."
        )
    return derive_key(salt or secrets.token_bytes(_SALT_BYTES), passphrase)


def salt_of(path: Path) -> bytes:
    with explaining(f"Could not read {path}"), path.open("rb") as file:
        salt = file.read(_SALT_BYTES)
    return salt.ljust(_SALT_BYTES, b"\0")


def wrong_passphrase(path: Path, typed: str) -> WrongPassphraseError:
    if codes.resembles_recovery_key(typed) and not codes.read_recovery_key(typed):
        return WrongPassphraseError(
            f"Wrong passphrase for {path.name}. If that was the recovery key, it is mistyped."
        )
    return WrongPassphraseError(f"Wrong passphrase for {path.name}.")


def _tidied(typed: str) -> str:
    """The same keys give other code points on other systems."""
    return unicodedata.normalize("NFC", typed.strip())
