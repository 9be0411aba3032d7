"""A page of a study's, on paper or as a PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPdfWriter, QTextDocument
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QPushButton, QWidget

from cnstudio.files.atomic import privately, write_for_user
from cnstudio.ui.study.destinations import choose_private_destination
from cnstudio.ui.widgets.controls import button, telling_failure


def printing_buttons(
    parent: QWidget, name: str, page: QTextDocument, note: Callable[[str], object]
) -> list[QPushButton]:
    """`note` is told where it is going."""

    def print_page() -> None:
        printer = QPrinter()
        if QPrintDialog(printer, parent).exec():
            with telling_failure(parent):
                note("a printer")
                page.print_(printer)

    def save() -> None:
        if path := choose_private_destination(parent, "Save as PDF", name, {".pdf": "PDF"}):
            with telling_failure(parent):
                note(str(path))
                _save(page, path)

    return [button("Print…", print_page), button("Save as PDF…", save)]


def _save(page: QTextDocument, path: Path) -> None:
    pdf = QBuffer()
    pdf.open(QBuffer.OpenModeFlag.WriteOnly)
    page.print_(QPdfWriter(pdf))
    with privately():
        write_for_user(path, bytes(pdf.data().data()))
