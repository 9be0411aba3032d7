"""Asking for files or a folder that exist."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cnstudio.ui.widgets.last_folder import remember_folder, starting_folder


def choose_file(parent: QWidget, caption: str, kind: str, suffixes: Iterable[str]) -> Path | None:
    start, only = str(starting_folder()), _filter(kind, suffixes)
    chosen, _ = QFileDialog.getOpenFileName(parent, caption, start, only)
    return _remembered(chosen) if chosen else None


def choose_files(parent: QWidget, caption: str, kind: str, suffixes: Iterable[str]) -> list[Path]:
    start, only = str(starting_folder()), _filter(kind, suffixes)
    chosen, _ = QFileDialog.getOpenFileNames(parent, caption, start, only)
    return [*map(_remembered, chosen)]


def choose_folder(parent: QWidget, caption: str) -> Path | None:
    if not (chosen := QFileDialog.getExistingDirectory(parent, caption, str(starting_folder()))):
        return None
    remember_folder(folder := Path(chosen))
    return folder


def _filter(kind: str, suffixes: Iterable[str]) -> str:
    return f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def _remembered(chosen: str) -> Path:
    remember_folder((path := Path(chosen)).parent)
    return path
