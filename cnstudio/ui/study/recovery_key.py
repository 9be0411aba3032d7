"""The recovery key, on screen and on paper."""

from PySide6.QtGui import QFontDatabase, QTextDocument
from PySide6.QtWidgets import QWidget

from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.printing import printing_buttons
from cnstudio.ui.widgets.controls import column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog

_ABOUT = (
    "If the passphrase is forgotten, this key is the only way into the study: type it in place of "
    "the passphrase. Anyone who has it can read the study, its backups and its bundles. Print it "
    "or write it down, and lock it away from the laptops."
)


class RecoveryKeyDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        super().__init__(parent)
        groups = study.key.recovery_key.split("-")
        heading = f"Recovery key for {study.name}"
        self.key = label(f"{'-'.join(groups[:7])}\n{'-'.join(groups[7:])}")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 1.6)
        self.key.setFont(font)
        layout = column(self, (20, 18, 20, 16), spacing=14)
        layout.add(label(heading, "heading", wrap=True), label(_ABOUT, "muted", wrap=True))
        layout.add(self.key)
        page = QTextDocument(self)
        page.setDefaultFont(font)
        page.setPlainText(f"{heading}\n\n{self.key.text()}\n\n{_ABOUT}")
        printing = printing_buttons(
            self, heading, page, lambda to: audit(study, Action.EXPORTED, f"{to} (recovery key)")
        )
        layout.addLayout(row(*printing, None, primary_button("I have kept it", self.accept)))
