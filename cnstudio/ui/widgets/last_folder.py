"""Where a file dialog opens. Qt's own choice is the working folder, which may be the app's."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths

_last: list[Path] = []


def starting_folder() -> Path:
    """The folder that was used last, unless it has gone, as a USB stick does."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(filter(Path.is_dir, [*_last, Path(documents)]), Path.home())


def remember_folder(folder: Path) -> None:
    _last[:] = [folder]
