"""While no study is unlocked: choosing one, making one, or setting one up from a bundle."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from cnstudio.errors import UserError
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.study.protocol.file import TEMPLATES, template
from cnstudio.study.storage import bundle_file, opening
from cnstudio.study.storage.study import SUFFIX, Study
from cnstudio.ui.study.forms import FormDialog
from cnstudio.ui.study.passphrases import add_new_passphrase, new_passphrase
from cnstudio.ui.study.recovery_key import RecoveryKeyDialog
from cnstudio.ui.widgets.controls import (
    Notice,
    SummaryTable,
    button,
    column,
    label,
    left_panel,
    primary_button,
    row,
)
from cnstudio.ui.widgets.dialogs import choose_file, confirm

_ELSEWHERE = "studies elsewhere"
_LIST_IN_LINES, _CARD_IN_LINES = 15, 28
_WELCOME = (
    "Run a writing study on one laptop or several, with no network. A study is one encrypted "
    "file.\n\nChoose New study on the computer that will keep the master copy. On each other "
    "laptop, choose Open and pick the bundle that the master issued for it."
)


class UnlockPage(QWidget):
    unlocked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.list = SummaryTable("Studies", ["Study"])
        self.title = label(kind="heading", wrap=True)
        self.about = label(kind="muted", wrap=True)
        self.entry = QLineEdit(placeholderText="Passphrase or recovery key")
        self.entry.setEchoMode(QLineEdit.EchoMode.Password)
        self.entry.setAccessibleName("Passphrase or recovery key")
        self.problem = Notice()
        self._unlocking = QWidget()
        self._unlocking.setLayout(row(self.entry, primary_button("Unlock", self._unlock)))
        self._lay_out()
        self.entry.returnPressed.connect(self._unlock)
        self.list.currentItemChanged.connect(self._show_current)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self, chosen: Path | None = None) -> None:
        chosen = chosen or self._current()
        found = [*opening.known_studies(), *_remembered(), *filter(None, [chosen])]
        self.paths = [path for path in dict.fromkeys(found) if path.is_file()]
        self.list.show_rows([[path.stem] for path in self.paths])
        self.list.choose(self.paths.index(chosen) if chosen in self.paths else 0)
        self._show_current()

    def open_file(self, path: Path) -> None:
        if path.suffix.lower() == bundle_file.SUFFIX:
            self._ask_set_up(path)
        else:
            self.refresh(path.absolute())
            self.problem.say("" if path.is_file() else f"There is no file {path}.")
            self.entry.setFocus()

    def _current(self) -> Path | None:
        number = self.list.current_row()
        return self.paths[number] if number is not None and number < len(self.paths) else None

    def _show_current(self) -> None:
        path = self._current()
        self.title.setText(path.stem if path else "No study yet")
        self.about.setText(f"It is locked.\n{path}" if path else _WELCOME)
        self._unlocking.setVisible(bool(path))
        self.setFocusProxy(self.entry if path else self.list)
        self.problem.say()

    def _unlock(self) -> None:
        path, typed = self._current(), self.entry.text()
        assert path
        self.entry.clear()
        with self.problem.catching():
            try:
                self._enter(opening.open_study(path, typed))
            except opening.RestorableStudyError as error:
                if confirm(self, f"{error} The damaged file will be kept.", "Restore it"):
                    self._enter(opening.restore_study(path, typed))

    def _enter(self, study: Study) -> None:
        if study.path not in (*opening.known_studies(), *_remembered()):
            with suppress(UserError):  # it then has to be found again
                write_setting(_ELSEWHERE, [*map(str, _remembered()), str(study.path)])
        self.refresh(study.path)
        self.unlocked.emit(study)

    def _choose_file(self) -> None:
        if chosen := choose_file(
            self, "Open a study", "Study or bundle", [SUFFIX, bundle_file.SUFFIX]
        ):
            self.open_file(chosen)

    def _ask_new(self) -> None:
        def create(values: dict[str, Any]) -> Study:
            name, protocol = values["name"], template(values["template"])
            path = opening.usual_path(name)
            return opening.create_study(path, name, protocol, new_passphrase(values))

        def enter(study: Study) -> None:
            self._enter(study)
            RecoveryKeyDialog(self.window(), study).open()

        about = "This computer keeps the master copy. All of the template can be changed."
        dialog = FormDialog(self, "New study", about, "Create", create)
        dialog.form.line("name", "Name")
        dialog.form.choice("template", "Template", TEMPLATES)
        add_new_passphrase(dialog.form)
        dialog.submitted.connect(enter)
        dialog.open()

    def _ask_set_up(self, bundle: Path) -> None:
        def set_up(values: dict[str, Any]) -> None:
            path = opening.usual_path(values["name"])
            self._enter(opening.set_up_from_bundle(bundle, values["passphrase"], path))

        about = (
            "This computer becomes the laptop that the bundle was issued for, or that wrote it. Do "
            "it once: two computers must not be the same laptop. To add a bundle's data to a study "
            "that is already here, unlock that study and merge it."
        )
        dialog = FormDialog(self, f"Set up from {bundle.name}", about, "Set up", set_up)
        dialog.form.line("passphrase", "The study's passphrase", secret=True)
        dialog.form.line("name", "Name on this computer")
        dialog.form.fill({"name": bundle.stem})
        dialog.open()

    def _lay_out(self) -> None:
        buttons = row(button("New study…", self._ask_new), button("Open…", self._choose_file))
        sidebar = left_panel(self, _LIST_IN_LINES, buttons, (self.list, 1))
        card = QWidget()
        card.setFixedWidth(_CARD_IN_LINES * self.fontMetrics().height())
        middle = column(card, spacing=12)
        middle.add((None, 2), self.title, self.about, self._unlocking, self.problem, (None, 3))
        self.setLayout(row(sidebar, None, card, None))


def _remembered() -> list[Path]:
    with suppress(UserError):
        return [*map(Path, read_setting(_ELSEWHERE) or [])]
    return []
