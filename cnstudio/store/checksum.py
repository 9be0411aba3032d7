"""A checksum of an SQLite file, in the two fields that its header leaves to programs."""

import io
import os
import sqlite3
import zlib
from pathlib import Path
from typing import BinaryIO

_HEADER_BYTES = 100
_USER_VERSION, _APPLICATION_ID = slice(60, 64), slice(68, 72)
_SEALED = b"CNSc"  # so that no damage to one field makes a file look as if it never had a checksum
_SEALED_PAGES = b"CNSp"
_EMPTY = bytes(4)
_CHUNK_BYTES = 1 << 20


def seal(path: Path) -> None:
    """After the last change, with no connection open."""
    with path.open("rb+") as file:
        _seal(file)
        file.flush()
        os.fsync(file.fileno())


def sealed(image: bytes) -> bytes:
    _seal(file := io.BytesIO(image))
    return file.getvalue()


def unseal(connection: sqlite3.Connection) -> None:
    """Before a change."""
    if connection.execute("PRAGMA application_id").fetchone()[0]:
        connection.executescript("BEGIN; PRAGMA user_version = 0; PRAGMA application_id = 0; END")


def is_damaged(path: Path) -> bool:
    """False for a file that was never sealed, of which nothing can be said."""
    with path.open("rb") as file:
        header, checksum = _read(file)
    fields = bytes(header[_USER_VERSION]), bytes(header[_APPLICATION_ID])
    return fields not in ((checksum, _SEALED), (_EMPTY, _EMPTY))


def seal_pages(connection: sqlite3.Connection) -> None:
    """For a file that keeps changing. It is a transaction's last step, so a crash loses both.

    The header is left out, as the commit has yet to change it.
    """
    checksum = int.from_bytes(_of_pages(connection.serialize()), signed=True)
    connection.execute(f"PRAGMA user_version = {checksum}")
    connection.execute(f"PRAGMA application_id = {int.from_bytes(_SEALED_PAGES)}")


def are_pages_damaged(connection: sqlite3.Connection) -> bool:
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        return False
    image = connection.serialize()
    fields = image[_USER_VERSION], image[_APPLICATION_ID]
    return fields not in ((_of_pages(image), _SEALED_PAGES), (_EMPTY, _EMPTY))


def _of_pages(image: bytes) -> bytes:
    return zlib.crc32(memoryview(image)[_HEADER_BYTES:]).to_bytes(4)


def _seal(file: BinaryIO) -> None:
    header, checksum = _read(file)
    header[_USER_VERSION], header[_APPLICATION_ID] = checksum, _SEALED
    file.seek(0)
    file.write(header)


def _read(file: BinaryIO) -> tuple[bytearray, bytes]:
    """Its header, and the CRC-32 of all of it with those fields empty."""
    header = bytearray(file.read(_HEADER_BYTES))
    blank = header.copy()
    blank[_USER_VERSION] = blank[_APPLICATION_ID] = _EMPTY
    checksum = zlib.crc32(blank)
    while chunk := file.read(_CHUNK_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    return header, checksum.to_bytes(4, "big")
