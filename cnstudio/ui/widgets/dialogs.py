"""Asking the user: in a dialog of a screen's own, for consent or a name, or for a file."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from cnstudio.ui.widgets.controls import message_box

# Where a file dialog opens. Qt's own choice is the working folder, which may be the app's.
# Each screen has its own, or a draft would be offered to the stick that the models came from.
_last: dict[str, Path] = {}
_screen = [""]
chosen_to_read: set[Path] = set()  # since the app started


class Dialog(QDialog):
    """It is deleted once it closes."""

    def __init__(self, parent: QWidget | None, title: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def confirm(parent: QWidget, question: str, action: str, refusal: str = "Cancel") -> bool:
    box = message_box(parent, question)
    agreed = box.addButton(action, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(refusal, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    return box.clickedButton() is agreed


def ask_name(parent: QWidget, question: str, suggestion: str) -> str | None:
    name, agreed = QInputDialog.getText(parent, "CN Studio", question, text=suggestion)
    return " ".join(name.split()) if agreed else None


def use_folder_of(screen: str) -> None:
    _screen[0] = screen


def starting_folder() -> Path:
    """The folder that the screen used last, unless it has gone, as a USB stick does."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(
        filter(Path.is_dir, [_last.get(_screen[0], Path(documents)), Path(documents)]), Path.home()
    )


def remember_folder(folder: Path) -> None:
    _last[_screen[0]] = folder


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
    chosen_to_read.add(path)
    return path
