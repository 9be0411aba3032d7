"""Asking where to write a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cnstudio.files.export import file_name_from
from cnstudio.ui.widgets.dialogs import confirm, remember_folder, starting_folder


def choose_destination(
    parent: QWidget, caption: str, name: str, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` names each suffix. A name typed without one gets that of the kind chosen."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    suggestion = str(starting_folder() / (file_name_from(name) or "Draft"))
    chosen, kind = QFileDialog.getSaveFileName(parent, caption, suggestion, ";;".join(filters))
    if not chosen:
        return None
    remember_folder(Path(chosen).parent)
    if Path(chosen).suffix.lower() in kinds:
        return Path(chosen)
    path = Path(chosen + filters.get(kind, next(iter(kinds))))
    # The dialog asked about the name as it was typed, and not about this one.
    if path.exists() and not confirm(parent, f"{path} already exists.", "Replace it"):
        return None
    return path
