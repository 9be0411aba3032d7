"""The recovery key, on screen and on paper."""

from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QFontDatabase, QPagedPaintDevice, QPdfWriter, QTextDocument
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from cnstudio.files.atomic import write_for_user
from cnstudio.study.storage.study import Study
from cnstudio.ui.widgets.controls import button, column, label, primary_button, row, telling_failure
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.save_dialog import choose_destination

_ABOUT = (
    "If the passphrase is forgotten, this key is the only way into the study: type it in place of "
    "the passphrase. Anyone who has it can read the study, its backups and its bundles. Print it "
    "or write it down, and lock it away from the laptops."
)


class RecoveryKeyDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        super().__init__(parent)
        groups = study.key.recovery_key.split("-")
        self._heading = f"Recovery key for {study.name}"
        self.key = label(f"{'-'.join(groups[:7])}\n{'-'.join(groups[7:])}")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 1.6)
        self.key.setFont(font)
        layout = column(self, (20, 18, 20, 16), spacing=14)
        layout.add(label(self._heading, "heading", wrap=True), label(_ABOUT, "muted", wrap=True))
        layout.add(self.key)
        printing, saving = button("Print…", self._print), button("Save as PDF…", self._ask_file)
        layout.addLayout(row(printing, saving, None, primary_button("I have kept it", self.accept)))

    def _draw(self, paper: QPagedPaintDevice) -> None:
        page = QTextDocument()
        page.setDefaultFont(self.key.font())
        page.setPlainText(f"{self._heading}\n\n{self.key.text()}\n\n{_ABOUT}")
        page.print_(paper)

    def _print(self) -> None:
        printer = QPrinter()
        if QPrintDialog(printer, self).exec():
            self._draw(printer)

    def _ask_file(self) -> None:
        if path := choose_destination(self, "Save it to a stick", self._heading, {".pdf": "PDF"}):
            with telling_failure(self):
                self._save(path)

    def _save(self, path: Path) -> None:
        pdf = QBuffer()
        pdf.open(QBuffer.OpenModeFlag.WriteOnly)
        self._draw(QPdfWriter(pdf))
        write_for_user(path, bytes(pdf.data().data()))
