"""The Participants tab: everyone who is enrolled, and the chosen one beside them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from cnstudio.files.cells import Cell
from cnstudio.files.tables import TABLE_SUFFIXES
from cnstudio.study.protocol.counterbalance import order_name
from cnstudio.study.running.enrolment import lookalikes
from cnstudio.study.running.roster import Allocation, Participant, roster
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.enrolling import ask_enrolment, import_table
from cnstudio.ui.study.id_list import IdListDialog
from cnstudio.ui.study.person import PersonView
from cnstudio.ui.widgets.controls import button, column, row, telling_failure
from cnstudio.ui.widgets.dialogs import choose_file
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView


class ParticipantsTab(QFrame):
    changed = Signal()
    pilot_wanted = Signal()

    def __init__(self, study: Study, is_discreet: bool) -> None:
        super().__init__()
        self._study = study
        self._everyone: list[Participant] = []
        self.listed: list[Participant] = []
        self.table = RowsView("Participants")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.person = PersonView(study)
        self.search = QLineEdit(placeholderText="Find an ID", clearButtonEnabled=True)
        self.search.setAccessibleName("Find an ID")
        self.reveal = QCheckBox("Show groups, details and texts")
        self.reveal.setChecked(not (is_discreet or study.is_blind))
        left = QWidget()
        enrol = button("Enrol…", lambda: ask_enrolment(self, study, self._show_enrolled))
        importing = button("Import a table…", self._choose_table)
        pilot = button("Pilot run", self.pilot_wanted.emit)
        printing = button("List of IDs…", lambda: IdListDialog(self, study).open())
        layout = column(left, spacing=8)
        layout.add(row(enrol, importing, pilot, self.search), (self.table, 1))
        layout.add(row(self.reveal, None, printing))
        for each in (enrol, importing, self.reveal) if study.is_blind else ():
            each.hide()
        for each in (enrol, importing, pilot) if study.is_reading_copy else ():
            each.hide()
        self.setLayout(row((left, 1), (self.person, 1), margins=(0, 12, 0, 0), spacing=20))
        self.table.chosen.connect(self._show_row)
        self.search.textChanged.connect(lambda: self.refresh())
        self.reveal.toggled.connect(lambda: self.refresh())
        self.person.changed.connect(self.changed)

    def refresh(self, chosen: str = "") -> None:
        chosen = chosen or (self.person.who.id if self.person.who else "")
        wanted, columns = self.search.text().strip().upper(), self._columns()
        self._everyone = roster(self._study)
        self.listed = listed = [each for each in self._everyone if wanted in each.id]

        def fetch(number: int) -> list[Cell]:
            return [cell(listed[number]) for cell in columns.values()]

        self.table.show_rows(RowsModel(list(columns), len(listed), fetch))
        if not listed:
            self.person.show_person(None)
        self.person.title.setVisible(bool(listed or not self._everyone))
        self.person.about.setVisible(bool(listed or not self._everyone))
        names = [each.id for each in self.listed]
        self.table.choose(names.index(chosen) if chosen in names else 0)

    def show_participant(self, identity: str) -> None:
        self.search.clear()
        self.refresh(identity)

    def import_table(self, path: Path) -> None:
        with telling_failure(self):
            import_table(self, self._study, path)
            self.changed.emit()

    def _columns(self) -> dict[str, Callable[[Participant], Cell]]:
        protocol, laptops = current_protocol(self._study), laptop_names(self._study)
        is_revealed = self.reveal.isChecked()
        offered: list[tuple[str, object, Callable[[Participant], Cell]]] = [
            ("ID", True, lambda who: who.id),
            ("Group", is_revealed, lambda who: "(pilot)" if who.is_pilot else who.group),
            ("State", True, lambda who: _state(who, is_revealed)),
            ("Laptop", len(laptops) > 1, lambda who: laptops.get(who.laptop)),
            ("Due", protocol.visits, lambda who: str(who.due or "")),
            ("Arm", is_revealed and protocol.arms, _planned(lambda plan: plan.arm)),
            ("Visits", is_revealed and protocol.visits, _planned(lambda p: order_name(p.visits))),
            (
                "Condition" if protocol.conditions_between else "Order",
                is_revealed and not protocol.visits,
                _planned(lambda plan: plan.order),
            ),
        ]
        return {title: cell for title, is_shown, cell in offered if is_shown}

    def _show_row(self, number: int) -> None:
        who, is_revealed = self.listed[number], self.reveal.isChecked()
        others = [each for each in self._everyone if each.counts and each is not who]
        alike = lookalikes(current_protocol(self._study), who.values, others) if is_revealed else []
        self.person.show_person(who, is_revealed, ", ".join(alike[:3]))

    def _show_enrolled(self, participant: str) -> None:
        self.changed.emit()
        self.show_participant(participant)

    def _choose_table(self) -> None:
        if chosen := choose_file(self, "Import participants", "Tables", TABLE_SUFFIXES):
            self.import_table(chosen)


def _planned(describe: Callable[[Allocation], str]) -> Callable[[Participant], Cell]:
    return lambda who: describe(who.allocation) if who.allocation else None


def _state(who: Participant, is_revealed: bool) -> str:
    state = "to be erased" if who.awaits_erasure else "excluded" if who.exclusion else who.state
    return f"{state} (pilot)" if who.is_pilot and not is_revealed else str(state)
