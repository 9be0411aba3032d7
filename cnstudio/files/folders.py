"""The files in a folder, as a person would list them."""

import os
import re
from pathlib import Path

from cnstudio.errors import UserError

_HIDDEN = (".", "~$")
_WILDCARD = re.compile(r"[*?]")


def files_under(folder: Path, most: int | None = None) -> list[Path]:
    """In order, without hidden files or the lock files that Word leaves beside an open document."""

    def refuse(error: OSError) -> None:
        raise UserError(f"Could not read {error.filename}: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        files += [Path(parent, name) for name in names if not name.startswith(_HIDDEN)]
        if most and len(files) > most:
            raise UserError(f"{folder} holds over {most:,} files. Choose the chapters' own folder.")
    return sorted(files, key=natural_order)


def matching_paths(path: Path) -> list[Path]:
    """Windows' shells leave `*.docx` to the program."""
    if not _WILDCARD.search(path.name) or os.path.lexists(path):
        return [path]
    pattern = re.sub(r"\*+", "*", path.name).replace("[", "[[]")
    found = (each for each in path.parent.glob(pattern) if not each.name.startswith(_HIDDEN))
    return sorted(found, key=natural_order) or [path]


def natural_order(path: Path) -> list[tuple[int, str]]:
    """Story 2 comes before story 10."""
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [(int(part), part) if number % 2 else (0, part) for number, part in enumerate(parts)]
