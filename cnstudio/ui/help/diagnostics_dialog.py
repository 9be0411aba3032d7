"""The diagnostics, shown whole before they are saved."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cnstudio.diagnostics import describe_installation
from cnstudio.files.atomic import write_for_user
from cnstudio.ui.help.page_view import plain_view
from cnstudio.ui.widgets.controls import button, column, label, primary_button, row, telling_failure
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.save_dialog import choose_destination

_SIZE_IN_LINES = (42, 31)
_ABOUT = (
    "This describes the computer and the installation, and ends with the log. It holds none of "
    "your writing, and no name of a person, file, draft or study. CN Studio sends nothing: save "
    "it, and attach it to your report."
)


class DiagnosticsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Diagnostics")
        self._text = describe_installation({"Screen": self._describe_screen})
        self.saved = label(kind="muted")
        save = primary_button("Save…", self._save)
        layout = column(self, (20, 16, 20, 16), spacing=10)
        layout.add(label(_ABOUT, wrap=True), (plain_view("The diagnostics", self._text), 1))
        layout.add(row(self.saved, None, button("Close", self.reject), save))
        self.resize(*(lines * self.fontMetrics().height() for lines in _SIZE_IN_LINES))

    def _describe_screen(self) -> str:
        size, scale = self.screen().size(), self.screen().devicePixelRatio()
        return f"{size.width()} x {size.height()} at {scale:g}, {QGuiApplication.platformName()}"

    def _save(self) -> None:
        name, kinds = "CN Studio diagnostics", {".txt": "Plain text"}
        if path := choose_destination(self, "Save the diagnostics", name, kinds):
            with telling_failure(self):
                write_for_user(path, self._text.encode())
                self.saved.setText(f"Saved as {path.name}.")
