"""A study's keys, which all come from one root. The recovery key is that root, written out."""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cnstudio.errors import UserError, explaining
from cnstudio.study.storage import codes
from cnstudio.study.storage.sealing import public_key

SHORTEST_PASSPHRASE = 10
_FEWEST_GUESSES = 10**10  # zxcvbn's bound for a slow hash that a thief can try offline
_LONGEST_JUDGED = 72  # zxcvbn's limit
_OBVIOUS_WORDS = ("adhd", "study", "writing", "cnstudio", "passphrase")
_SALT_BYTES = 16
# SQLCipher 4's own derivation, so that any tool for it opens a study with the passphrase.
_ROUNDS = 256_000


class WrongPassphraseError(UserError):
    pass


@dataclass(frozen=True)
class Key:
    salt: bytes  # every file of a study starts with it, in the clear, so it names the study
    secret: bytes = field(repr=False)  # opens the file
    root: bytes | None = field(repr=False)  # the administrator's, which an assistant lacks
    public: bytes | None = None  # what is hidden from assistants is sealed to it

    @property
    def for_sqlcipher(self) -> str:
        return f"x'{self.secret.hex()}{self.salt.hex()}'"

    @property
    def recovery_key(self) -> str:
        assert self.root
        return codes.recovery_key(self.root)

    @property
    def private(self) -> bytes | None:
        return self._derived("sealing") if self.root else None

    @property
    def as_assistant(self) -> bytes:
        """The private key of an assistant, if it was their passphrase that was typed."""
        return self._derived("assistant")

    def with_assistants(self) -> "Key":
        """Its `secret` can be given away, since the root cannot be worked out from it."""
        return Key(
            self.salt, self._derived("file"), self.root, public_key(self._derived("sealing"))
        )

    def forms(self) -> list["Key"]:
        """Each that a file of this study may be under, from before it had assistants or since."""
        if not self.root:
            return [self]
        return list(
            dict.fromkeys([self, Key(self.salt, self.root, self.root), self.with_assistants()])
        )

    def opens(self, other: "Key") -> bool:
        return any(secrets.compare_digest(each.secret, other.secret) for each in self.forms())

    def answers_to(self, typed: str) -> bool:
        """To the administrator's passphrase or the recovery key."""
        return derive_key(self.salt, typed).opens(self)

    def _derived(self, purpose: str) -> bytes:
        assert self.root
        return hmac.digest(self.root, f"CN Studio {purpose}".encode(), "sha256")


def derive_key(salt: bytes, typed: str) -> Key:
    """From a passphrase or a recovery key."""
    passphrase = _tidied(typed).encode(errors="replace")
    root = codes.read_recovery_key(typed)
    root = root or hashlib.pbkdf2_hmac("sha512", passphrase, salt, _ROUNDS, 32)
    return Key(salt, root, root)


def new_key(passphrase: str, salt: bytes | None, known_words: Sequence[str]) -> Key:
    if problem := weakness(passphrase, known_words):
        raise UserError(f"{problem} Four unrelated words make a good passphrase.")
    return derive_key(salt or secrets.token_bytes(_SALT_BYTES), passphrase)


def weakness(passphrase: str, known_words: Sequence[str]) -> str:
    """`known_words` are those that a thief would try first, such as the study's name."""
    from zxcvbn import zxcvbn  # slow to import

    if len(passphrase := _tidied(passphrase)) < SHORTEST_PASSPHRASE:
        return f"A passphrase needs at least {SHORTEST_PASSPHRASE} characters."
    words = [*known_words, *" ".join(known_words).split(), *_OBVIOUS_WORDS]
    if zxcvbn(passphrase[:_LONGEST_JUDGED], words)["guesses"] < _FEWEST_GUESSES:
        return "That passphrase is easy to guess."
    return ""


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
