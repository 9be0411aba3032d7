"""The Laptops and backups tab."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.errors import UserError
from cnstudio.locations import study_backups_folder
from cnstudio.study.protocol.file import consent_warning
from cnstudio.study.running.roster import State, roster
from cnstudio.study.storage import backups, bundle_file, bundles
from cnstudio.study.storage.codes import id_prefix
from cnstudio.study.storage.keys import WrongPassphraseError
from cnstudio.study.storage.laptops import laptop_name, laptop_names
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.forms import FormDialog, add_section
from cnstudio.ui.study.passphrases import ProvenDialog
from cnstudio.ui.study.person import ask_erasure
from cnstudio.ui.widgets.controls import (
    Notice,
    SummaryTable,
    button,
    column,
    label,
    row,
    tell,
    telling_failure,
)
from cnstudio.ui.widgets.dialogs import choose_files, choose_folder
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.widgets.waiting import waited_for

_BUNDLE = {bundle_file.SUFFIX: "Encrypted bundle"}
_ABOUT_BUNDLES = (
    "A bundle is an encrypted file that carries a study's data on a USB stick. Write one on each "
    "laptop, and merge them on the master. It does no harm to merge a bundle twice, or in any "
    "order."
)
_ISSUING = (
    "This saves a bundle that sets up one more laptop, with its own IDs and its own "
    "counterbalancing. Open it on that laptop only. The protocol will be frozen, so any later "
    "change makes a new version."
)


class LaptopsTab(QFrame):
    changed = Signal()

    def __init__(self, study: Study, check_saved: Callable[[], None]) -> None:
        super().__init__()
        self._study, self._check_saved = study, check_saved
        self.laptops = SummaryTable("Laptops", ["Laptop", "IDs", "Participants", "Finished"])
        self.outcome = Notice("")
        self.backups = label(kind="muted", wrap=True)
        self._one_folder = button("Stop using that folder", lambda: self._use_folder(None))
        left, right = QWidget(), QWidget()
        laptops, keeping = column(left, spacing=8), column(right, spacing=8)
        exchanging = [
            button("Merge bundles…", self._choose_bundles),
            button("Write a bundle…", partial(self._if_saved, self._ask_send)),
        ]
        if study.is_master and not study.is_blind:
            exchanging.append(button("Issue a laptop…", partial(self._if_saved, self._ask_issue)))
        add_section(laptops, "Laptops", _ABOUT_BUNDLES, *exchanging)
        laptops.add(self.outcome, (self.laptops, 1))
        second = button("Choose a second folder…", self._choose_folder)
        add_section(keeping, "Backups", self.backups, second, self._one_folder)
        if not study.is_blind:
            about = "You can erase someone here even if their data is still on another laptop."
            erasing = button("Erase by ID…", lambda: ask_erasure(self, study, self.changed.emit))
            add_section(keeping, "Withdrawal", about, erasing)
        keeping.addStretch()
        self.setLayout(row((left, 1), (right, 1), margins=(0, 12, 0, 0), spacing=32))

    def refresh(self) -> None:
        study, rows = self._study, []
        real = [each for each in roster(study) if not each.is_pilot]
        for number, name in laptop_names(study).items():
            states = [each.state for each in real if each.laptop == number]
            counts = map(str, (len(states), states.count(State.FINISHED)))
            rows.append(
                [
                    f"{name} (this one)" if number == study.laptop else name,
                    f"{id_prefix(number)}…",
                    *counts,
                ]
            )
        self.laptops.show_rows(rows)
        self.outcome.say()
        second = backups.second_folder(study)
        lines = [f"A backup is made after each run and each merge, in {study_backups_folder()}."]
        if second:
            lines.append(f"A second copy goes to {second}.")
        else:
            lines.append(
                "That folder would be lost with this computer, so choose a second one on a USB "
                "stick or another disk."
            )
        self.backups.setText("\n".join(lines))
        self._one_folder.setVisible(bool(second))

    def merge(self, paths: Sequence[Path], reports: Sequence[str] = ()) -> None:
        reports = list(reports)
        for place, path in enumerate(paths):
            try:
                reports.append(f"{path.name}: {self._merged(path)}")
            except WrongPassphraseError as error:
                self._ask_its_passphrase(str(error), paths[place:], reports)
                return
            except UserError as error:
                reports.append(f"{path.name} was refused. {error}")
        self.changed.emit()
        tell(self, "\n\n".join(reports))

    def _merged(self, path: Path, passphrase: str | None = None) -> bundles.Merge:
        merge = partial(bundles.merge_bundle, self._study, path, passphrase)
        return waited_for(self, "Merging", merge)

    def _ask_its_passphrase(self, why: str, paths: Sequence[Path], reports: list[str]) -> None:
        path, outcome = paths[0], [f"{paths[0].name} was refused. {why}"]

        def merge(values: dict[str, Any]) -> None:
            merged = self._merged(path, values["passphrase"])
            outcome[0] = f"{path.name}: {merged}"

        dialog = FormDialog(self, "The bundle's passphrase", why, "Merge", merge)
        dialog.form.line("passphrase", "Passphrase or recovery key", secret=True)
        dialog.finished.connect(lambda: self.merge(paths[1:], reports + outcome))
        dialog.open()

    def _choose_bundles(self) -> None:
        if chosen := choose_files(self, "Merge", "Bundles", [bundle_file.SUFFIX]):
            self.merge(chosen)

    def _if_saved(self, ask: Callable[[], None]) -> None:
        with telling_failure(self):
            self._check_saved()
            ask()

    def _ask_issue(self) -> None:
        def issue(values: dict[str, Any]) -> None:
            name = f"{self._study.name} for {values['name']}"
            if path := choose_destination(self, "Save the bundle to a stick", name, _BUNDLE):
                write = partial(bundles.issue_laptop, self._study, values["name"], path)
                waited_for(dialog, "Writing the bundle", write)
                self.changed.emit()
                self.outcome.say(f"Saved {path}. Open it on {values['name']}.")

        about = f"{_ISSUING}\n\n{consent_warning(current_protocol(self._study))}".strip()
        dialog = ProvenDialog(self, self._study, "Issue a laptop", about, "Save the bundle…", issue)
        dialog.form.line("name", "Name of the laptop", "Such as Room 2")
        dialog.open()

    def _ask_send(self) -> None:
        def send(values: dict[str, Any]) -> None:
            name = (
                f"{self._study.name} from {self._study.laptop_name} {datetime.now():%Y-%m-%d %H%M}"
            )
            if path := choose_destination(self, "Save the bundle to a stick", name, _BUNDLE):
                content = values["content"]
                laptop = int(content) if content.isdecimal() else None
                write = partial(bundles.send_bundle, self._study, path, for_laptop=laptop)
                write = partial(write, with_participants=content != "rules")
                waited_for(dialog, "Writing the bundle", write)
                where = "the other laptops" if self._study.is_master else "the master"
                where = where if laptop is None else laptop_name(self._study, laptop)
                self.outcome.say(f"Saved {path}. Merge it on {where}.")

        about = "Every bundle also carries the protocol, the assistants and the withdrawals."
        dialog = FormDialog(self, "Write a bundle", about, "Save the bundle…", send)
        contents = {
            "all": "Everything on this laptop",
            "rules": "No participants, only the updates",
        }
        for number, name in laptop_names(self._study).items():
            if number != self._study.laptop:
                contents[str(number)] = f"Only the participants on {name}"
        dialog.form.choice("content", "Content", contents)
        dialog.open()

    def _choose_folder(self) -> None:
        if chosen := choose_folder(self, "A second folder for backups"):
            self._use_folder(chosen)

    def _use_folder(self, folder: Path | None) -> None:
        with telling_failure(self):
            choose = partial(backups.choose_second_folder, self._study, folder)
            waited_for(self, "Backing up", choose)
        self.refresh()
