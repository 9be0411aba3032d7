"""Sealing a value to a public key, so that whoever writes it cannot read it back.

It is HPKE (RFC 9180) with X25519, HKDF-SHA256 and AES-256-GCM.
"""

import json
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from cnstudio.errors import UserError

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
_MARK = b"CN Studio sealed 1 "
_PADDED_TO = 1024  # bytes, or a value's length would tell one group's name from another's


class BrokenSealError(UserError):
    pass


def public_key(private: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw()


def is_sealed(value: object) -> bool:
    return isinstance(value, bytes) and value.startswith(_MARK)


def seal(value: object, public: bytes) -> bytes:
    plain = json.dumps(value).encode()
    plain += b" " * (-len(plain) % _PADDED_TO)
    return _MARK + _SUITE.encrypt(plain, X25519PublicKey.from_public_bytes(public))


def unseal(sealed: bytes, private: bytes) -> Any:
    key = X25519PrivateKey.from_private_bytes(private)
    try:
        return json.loads(_SUITE.decrypt(sealed.removeprefix(_MARK), key))
    except (InvalidTag, ValueError):
        raise BrokenSealError(
            "An encrypted record has been altered outside CN Studio. Go back to a backup."
        ) from None
