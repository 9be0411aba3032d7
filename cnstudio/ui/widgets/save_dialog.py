"""Asking where to write a file."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cnstudio.files.documents import READABLE
from cnstudio.files.export import file_name_from
from cnstudio.ui.widgets.dialogs import chosen_to_read, confirm, remember_folder, starting_folder


def choose_destination(
    parent: QWidget,
    caption: str,
    name: str,
    kinds: Mapping[str, str],
    originals: Iterable[Path] = (),
) -> Path | None:
    """`kinds` names each suffix. A name typed without one gets that of the kind chosen.

    The name offered is new. A document that the app has read is refused, as are the `originals`
    and any document in a folder among them.
    """
    read = [*originals, *chosen_to_read]
    while answer := _ask(parent, caption, name, kinds):
        path, is_suffix_added = answer
        if not (refusal := _refusal(path, read)):
            # The dialog asked about the name as it was typed, and not about this one.
            is_unasked = is_suffix_added and path.exists()
            if is_unasked and not confirm(parent, f"{path} already exists.", "Replace it"):
                return None
            return path
        if not confirm(parent, refusal, "Choose another name…"):
            return None
    return None


def _ask(
    parent: QWidget, caption: str, name: str, kinds: Mapping[str, str]
) -> tuple[Path, bool] | None:
    """The path, and whether its suffix was added."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    suggestion = _unused(starting_folder() / (file_name_from(name) or "Draft"), kinds)
    chosen, kind = QFileDialog.getSaveFileName(parent, caption, suggestion, ";;".join(filters))
    if not chosen:
        return None
    remember_folder(Path(chosen).parent)
    if Path(chosen).suffix.lower() in kinds:
        return Path(chosen), False
    return Path(chosen + filters.get(kind, next(iter(kinds)))), True


def _unused(wanted: Path, suffixes: Iterable[str]) -> str:
    names = (f"{wanted} {number}" if number > 1 else str(wanted) for number in count(1))
    return next(n for n in names if not any(os.path.lexists(n + suffix) for suffix in suffixes))


def _refusal(path: Path, read: Iterable[Path]) -> str:
    """Empty if it may be written. Another name or a link for the same file is that file."""
    for original in read if path.suffix.lower() in READABLE else ():
        with suppress(OSError):
            if original.is_dir() and any(map(original.samefile, path.resolve().parents)):
                return f"{original} is a folder of chapters. CN Studio never writes a text into it."
            if original.samefile(path):
                return (
                    f"CN Studio has read {path}, and never writes over it. The file may hold "
                    "footnotes, comments or formatting that would be lost."
                )
    return ""
