"""Replacing a file whole or not at all."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from cnstudio.errors import explaining

_RENAMES_WAIT_FOR_READERS = os.name == "nt"
_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def move_into_place(source: Path, target: Path) -> None:
    """Windows refuses while either is open, as a new file often is in a virus scanner."""
    for pause in _PAUSES_SECONDS if _RENAMES_WAIT_FOR_READERS else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    try:
        source.replace(target)
    except PermissionError as error:
        if _RENAMES_WAIT_FOR_READERS:
            error.strerror = "it is open in a program, or is read-only. Close it and try again"
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file to write, which takes the place of `path` if all goes well."""
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(b"")
        if path.exists():
            partial.chmod(path.stat().st_mode | 0o200)
        yield partial
        with partial.open("ab") as file:
            os.fsync(file.fileno())
        move_into_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | memoryview) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe must not be replaced
        return
    with replacing(path) as partial:
        partial.write_bytes(data)


def explaining_write(path: Path) -> AbstractContextManager[None]:
    return explaining(f"Could not write {path}")


def write_for_user(path: Path, data: bytes) -> None:
    with explaining_write(path):
        write_atomically(path, data)
