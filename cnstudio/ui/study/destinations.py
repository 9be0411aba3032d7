"""Where a file that is not encrypted may be offered to go: never the stick that carries bundles."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QWidget

from cnstudio.ui.widgets.dialogs import remember_folder, starting_folder
from cnstudio.ui.widgets.save_dialog import choose_destination


@contextmanager
def starting_on_this_computer() -> Iterator[None]:
    """File dialogs within it open on the documents, and leave no trace for the next."""
    before = starting_folder()
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    remember_folder(Path(documents) if Path(documents).is_dir() else Path.home())
    try:
        yield
    finally:
        remember_folder(before)


def choose_private_destination(
    parent: QWidget, caption: str, name: str, kinds: Mapping[str, str]
) -> Path | None:
    with starting_on_this_computer():
        return choose_destination(parent, caption, name, kinds)
