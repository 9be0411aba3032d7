"""Participants' IDs and recovery keys, in characters that are hard to mistake for each other."""

import base64
import hashlib
import re
import secrets

from cnstudio.errors import UserError

_BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's
_STANDARD_BASE_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
# With a prime number of them, one check character catches every slip and every swap.
_ID_CHARACTERS = _BASE_32[:31]
_ID = re.compile(rf"P(\d\d)([{_ID_CHARACTERS}]{{5}})")
_KEY_CHARACTERS = 56
_KEY_BYTES = 32


def id_prefix(laptop: int) -> str:
    return f"P{laptop:02}-"


def new_id(laptop: int) -> str:
    """Drawn at random from the laptop's range, so that it tells neither group nor turn."""
    drawn = "".join(secrets.choice(_ID_CHARACTERS) for _ in range(4))
    return id_prefix(laptop) + drawn + _check_character(f"{laptop:02}{drawn}")


def read_id(typed: str) -> str:
    found = _ID.fullmatch(_tidied(typed))
    if not found:
        raise UserError(f"'{typed}' is not a participant's ID, which looks like P01-7KQ4M.")
    if _check_character(found[1] + found[2][:-1]) != found[2][-1]:
        raise UserError(f"The ID '{typed}' has a mistyped character. Check it against your list.")
    return id_prefix(int(found[1])) + found[2]


def recovery_key(key: bytes) -> str:
    checked = key + hashlib.sha256(key).digest()[:3]
    code = base64.b32encode(checked).decode().translate(str.maketrans(_STANDARD_BASE_32, _BASE_32))
    return "-".join(code[start : start + 4] for start in range(0, _KEY_CHARACTERS, 4))


def read_recovery_key(typed: str) -> bytes | None:
    """None unless it is one, down to its last check character."""
    code = _tidied(typed)
    if len(code) != _KEY_CHARACTERS or set(code) - set(_BASE_32):
        return None
    key = base64.b32decode(code.translate(str.maketrans(_BASE_32, _STANDARD_BASE_32)))[:_KEY_BYTES]
    return key if _tidied(recovery_key(key)) == code else None


def resembles_recovery_key(typed: str) -> bool:
    return abs(len(_tidied(typed)) - _KEY_CHARACTERS) <= 4


def _tidied(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed).upper().translate(str.maketrans("OIL", "011"))


def _check_character(body: str) -> str:
    # The check character's own weight is -1, which no other shares.
    total = sum(place * _ID_CHARACTERS.index(each) for place, each in enumerate(body, 1))
    return _ID_CHARACTERS[total % len(_ID_CHARACTERS)]
