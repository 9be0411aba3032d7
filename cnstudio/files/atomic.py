"""Replacing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cnstudio.errors import UserError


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
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | memoryview) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe must not be replaced
        return
    with replacing(path) as partial:
        partial.write_bytes(data)


@contextmanager
def explaining_write(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Could not write {path}: {error.strerror}.") from None


def write_for_user(path: Path, data: bytes) -> None:
    with explaining_write(path):
        write_atomically(path, data)
