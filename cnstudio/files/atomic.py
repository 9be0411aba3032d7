"""Replacing a file whole or not at all."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from cnstudio.errors import explaining

_RENAMES_WAIT_FOR_READERS = os.name == "nt"
_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_is_private = ContextVar("is_private", default=False)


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
def privately() -> Iterator[None]:
    """Files that are written within it can be read by this account alone."""
    token = _is_private.set(True)
    try:
        yield
    finally:
        _is_private.reset(token)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file to write, which takes the place of `path` if all goes well."""
    path, is_private = path.resolve(), _is_private.get()
    # If a kill leaves a private one behind, its owner should see it.
    partial = path.with_name(f"{'' if is_private else '.'}{path.name}.{os.getpid()}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600 if is_private else 0o666)
        if path.exists() and not is_private:
            partial.chmod(path.stat().st_mode | 0o200)
        yield partial
        with partial.open("ab") as file:
            os.fsync(file.fileno())
        move_into_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def remove_unfinished(path: Path) -> list[Path]:
    """What `replacing` left of a file, or in a folder, when it was killed. Returns what stays."""
    left = []
    with suppress(OSError):  # it is out of reach
        path = path.resolve()
        folder, name = (path, ".+") if path.is_dir() else (path.parent, re.escape(path.name))
        for file in list(folder.iterdir()):
            if re.fullmatch(rf"\.?{name}\.\d+\.partial", file.name):
                try:
                    file.unlink()
                except OSError:
                    left.append(file)
    return left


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
