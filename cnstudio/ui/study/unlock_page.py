"""While no study is unlocked: choosing one, making one, or setting one up from a bundle."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from cnstudio.errors import UserError
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.study.open_runs import studies_with_open_runs
from cnstudio.study.protocol.file import TEMPLATES, template
from cnstudio.study.running.allocation import read_ahead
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
from cnstudio.ui.widgets.waiting import waited_for

_ELSEWHERE, _USER = "studies elsewhere", "administrator's name"
_OPEN_RUN = "A run was cut off. Unlock the study to resume it."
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
        self.list.setHeaderHidden(True)
        self.title = label(kind="heading", wrap=True)
        self.about = label(kind="muted", wrap=True)
        self.entry = QLineEdit(placeholderText="Passphrase or recovery key")
        self.entry.setEchoMode(QLineEdit.EchoMode.Password)
        self.entry.setAccessibleName("Passphrase or recovery key")
        self.problem = Notice()
        self._unlocking = QWidget()
        self.user = QLineEdit(_setting(_USER) or "")
        self.user.setPlaceholderText("An administrator's name, for the audit trail (optional)")
        self.user.setAccessibleName("An administrator's name, for the audit trail")
        unlocking = row(self.entry, primary_button("Unlock", self._unlock))
        column(self._unlocking, spacing=8).add(unlocking, self.user)
        self._reason, self._problems = "", ""
        self._lay_out()
        self.entry.returnPressed.connect(self._unlock)
        self.user.returnPressed.connect(self._unlock)
        self.list.currentItemChanged.connect(self._show_current)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self, chosen: Path | None = None) -> None:
        chosen = chosen or self._current() or next(iter(studies_with_open_runs()), None)
        found = [*opening.known_studies(), *_remembered(), *filter(None, [chosen])]
        self.paths = [path for path in dict.fromkeys(found) if path.is_file()]
        self.list.show_rows([[path.stem] for path in self.paths])
        self.list.choose(self.paths.index(chosen) if chosen in self.paths else 0)
        self._show_current()

    def explain(self, reason: str, problems: Sequence[str]) -> None:
        """Why the study has locked itself, and what went wrong with its backup."""
        self._reason, self._problems = reason, "\n".join(problems)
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
        self.about.setText(
            f"{self._reason or 'This study is locked.'}\n\nIts file is {path}" if path else _WELCOME
        )
        self._unlocking.setVisible(bool(path))
        self.setFocusProxy(self.entry if path else self.list)
        self.problem.say(_OPEN_RUN if path in studies_with_open_runs() else self._problems)

    def _unlock(self) -> None:
        path, typed = self._current(), self.entry.text()
        assert path
        self.entry.clear()
        if not typed:  # a stray Enter is no attempt, for the audit trail
            return
        with self.problem.catching():
            try:
                unlock = partial(opening.open_study, path, typed, self.user.text())
                self._enter(_opened(self, "Unlocking", unlock))
            except opening.RestorableStudyError as error:
                if confirm(self, f"{error} The damaged file will be kept.", "Restore it"):
                    restore = partial(opening.restore_study, path, typed, self.user.text())
                    self._enter(_opened(self, "Restoring", restore))

    def _enter(self, study: Study) -> None:
        if study.path not in (*opening.known_studies(), *_remembered()):
            with suppress(UserError):  # it then has to be found again
                write_setting(_ELSEWHERE, [*map(str, _remembered()), str(study.path)])
        if not study.is_blind and self.user.text() != (_setting(_USER) or ""):
            with suppress(UserError):
                write_setting(_USER, self.user.text())
        self._reason, self._problems = "", ""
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
            keys = new_passphrase(values), self.user.text()
            make = partial(opening.create_study, path, name, protocol, *keys)
            return _opened(dialog, "Creating the study", make)

        def enter(study: Study) -> None:
            self._enter(study)
            RecoveryKeyDialog(self.window(), study).open()

        about = (
            "This computer will keep the master copy of the study. A template is only a starting "
            "point, and you can change all of it."
        )
        dialog = FormDialog(self, "New study", about, "Create", create)
        dialog.form.line("name", "Name")
        dialog.form.choice("template", "Template", TEMPLATES)
        add_new_passphrase(dialog.form)
        dialog.submitted.connect(enter)
        dialog.open()

    def _ask_set_up(self, bundle: Path) -> None:
        def set_up(values: dict[str, Any]) -> None:
            path = opening.usual_path(values["name"])
            typed, user = values["passphrase"], self.user.text()
            make = partial(opening.set_up_from_bundle, bundle, typed, path, user)
            self._enter(_opened(dialog, "Setting up", make))

        about = (
            "If this bundle was issued for a laptop, this computer becomes that laptop, so open "
            "it on one computer only. Any other bundle, or a backup, gives you a copy for "
            "reading. To add a bundle's data to a study that is already here, cancel, unlock "
            "that study and choose Merge bundles."
        )
        dialog = FormDialog(self, f"Set up from {bundle.name}", about, "Set up", set_up)
        dialog.form.line("passphrase", "The study's passphrase", secret=True)
        dialog.form.line("name", "Name on this computer")
        dialog.form.fill({"name": bundle.stem})
        dialog.open()

    def _lay_out(self) -> None:
        buttons = row(button("New study…", self._ask_new), button("Open…", self._choose_file))
        self.sidebar = left_panel(self, _LIST_IN_LINES, buttons, (self.list, 1))
        card = QWidget()
        card.setFixedWidth(_CARD_IN_LINES * self.fontMetrics().height())
        middle = column(card, spacing=12)
        middle.add((None, 2), self.title, self.about, self._unlocking, self.problem, (None, 3))
        self.setLayout(row(self.sidebar, None, card, None))


def _opened(parent: QWidget, doing: str, open_it: Callable[[], Study]) -> Study:
    """Read ahead in the same wait, as a second one would hold the window longer."""

    def open_and_read() -> Study:
        study = open_it()
        with suppress(UserError):  # a full disk must not keep the study shut
            read_ahead(study)
        return study

    return waited_for(parent, doing, open_and_read)


def _remembered() -> list[Path]:
    return [*map(Path, _setting(_ELSEWHERE) or [])]


def _setting(name: str) -> Any:
    with suppress(UserError):
        return read_setting(name)
    return None
