"""The Access tab: who can open this copy of the study, and for how long it stays open."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSpinBox, QWidget

from cnstudio.reports.wording import counted
from cnstudio.study.running.roster import roster
from cnstudio.study.storage import assistants, opening
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.forms import add_section
from cnstudio.ui.study.idle import MINUTES, idle_minutes
from cnstudio.ui.study.passphrases import ProvenDialog, add_new_passphrase, new_passphrase
from cnstudio.ui.study.recovery_key import RecoveryKeyDialog
from cnstudio.ui.widgets.controls import (
    SummaryTable,
    button,
    column,
    label,
    row,
    tell,
    telling_failure,
)
from cnstudio.ui.widgets.waiting import waited_for

_ASSISTANTS = (
    "An assistant unlocks the study with a passphrase of their own, and can then run "
    "participants and exchange bundles. They cannot read anyone's group, details, arm, order of "
    "visits, finished texts or answers. To add them on another laptop too, write a bundle here "
    "and merge it there."
)
_REMOVING = (
    "Their passphrase will no longer open this copy, or any laptop that merges a later bundle "
    "from it. If they may have copied the study's files, change the study's passphrase too."
)


class AccessTab(QFrame):
    changed = Signal()
    deletion_wanted = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._names: list[str] = []
        self.assistants = SummaryTable("Assistants", ["Assistant"])
        self._remove = button("Remove…", self._ask_removal)
        self.minutes = QSpinBox(minimum=MINUTES[0], maximum=MINUTES[-1], suffix=" min")
        self.minutes.setAccessibleName("Minutes without use before it locks")
        self.minutes.setValue(idle_minutes(study))
        self.minutes.valueChanged.connect(self._set_minutes)
        left, right = QWidget(), QWidget()
        people, keys = column(left, spacing=8), column(right, spacing=8)
        adding = button("Add an assistant…", self._ask_assistant)
        add_section(people, "Assistants", _ASSISTANTS, adding, self._remove)
        people.addWidget(self.assistants, 1)
        about = "Only the study's passphrase and its recovery key open the whole study."
        changing = button(
            "Change the passphrase…", lambda: ask_new_passphrase(self, study, self.changed.emit)
        )
        add_section(
            keys,
            "Passphrase and recovery key",
            about,
            button("Recovery key…", self._ask_key),
            changing,
        )
        about = "This copy locks itself after a run, and when nobody has used the app for a while."
        add_section(keys, "Locking", about, label("Lock after"), self.minutes)
        about = (
            "You can delete this computer's copy when the study is over, or if it was only a test."
        )
        add_section(keys, "This copy", about, button("Delete this copy…", self._ask_deletion))
        keys.addStretch()
        self.setLayout(row((left, 1), (right, 1), margins=(0, 12, 0, 0), spacing=32))

    def refresh(self) -> None:
        self._names = list(assistants.assistants(self._study))
        self.assistants.show_rows([[name] for name in self._names])
        self.assistants.setHeaderHidden(not self._names)
        self._remove.setEnabled(bool(self._names))

    def _set_minutes(self, minutes: int) -> None:
        with telling_failure(self):
            self._study.set_facts(idle_minutes=minutes)
            self.changed.emit()

    def _ask_assistant(self) -> None:
        def add(values: dict[str, Any]) -> list[str]:
            given = self._study, values["name"], new_passphrase(values)
            return waited_for(dialog, "Adding", lambda: assistants.add_assistant(*given))

        def finish(problems: list[str]) -> None:
            self.changed.emit()
            if problems:
                tell(self, "\n".join(problems))

        about = (
            "Let the assistant type a passphrase of their own. If an assistant has forgotten "
            "theirs, add them again under the same name."
        )
        dialog = ProvenDialog(self, self._study, "Add an assistant", about, "Add", add)
        dialog.form.line("name", "Their name", "For the audit trail")
        add_new_passphrase(dialog.form, "Their passphrase")
        dialog.submitted.connect(finish)
        dialog.open()

    def _ask_removal(self) -> None:
        study, name = self._study, self._names[self.assistants.current_row() or 0]

        def remove(_: object) -> None:
            waited_for(dialog, "Removing", lambda: assistants.remove_assistant(study, name))

        dialog = ProvenDialog(self, study, f"Remove {name}", _REMOVING, "Remove", remove)
        dialog.accepted.connect(self.changed)
        dialog.open()

    def _ask_key(self) -> None:
        def note(_: object) -> None:
            audit(self._study, Action.SHOWED_RECOVERY_KEY)

        about = "Make sure that nobody else can see the screen."
        dialog = ProvenDialog(self, self._study, "Show the recovery key", about, "Show", note)
        dialog.accepted.connect(lambda: RecoveryKeyDialog(self, self._study).open())
        dialog.open()

    def _ask_deletion(self) -> None:
        study = self._study
        about = (
            "This deletes this copy of the study and its backups, with the records of "
            f"{counted(len(roster(study)), 'participant')}. It cannot be undone. Bundles, exports "
            "and the copies on other laptops are not deleted."
        )
        dialog = ProvenDialog(self, study, f"Delete {study.name}", about, "Delete for good")
        dialog.accepted.connect(self.deletion_wanted)
        dialog.open()


def ask_new_passphrase(parent: QWidget, study: Study, then: Callable[[], object]) -> None:
    def change(values: dict[str, Any]) -> list[str]:
        new = new_passphrase(values)
        return waited_for(dialog, "Changing", lambda: opening.change_passphrase(study, new))

    def show_key(problems: list[str]) -> None:
        then()
        (shown := RecoveryKeyDialog(parent, study)).open()
        if problems:
            tell(shown, "\n".join(problems))

    about = (
        "This changes the passphrase of this copy and its backups, and gives you a new recovery "
        "key. Change it to the same passphrase on the other laptops. Bundles that you have "
        "already written keep the old one, and assistants keep their own."
    )
    dialog = ProvenDialog(parent, study, "Change the passphrase", about, "Change it", change)
    add_new_passphrase(dialog.form)
    dialog.submitted.connect(show_key)
    dialog.open()
