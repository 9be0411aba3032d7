"""The Participants tab: everyone who is enrolled, and the chosen one beside them."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from cnstudio.files.cells import Row
from cnstudio.files.tables import TABLE_SUFFIXES
from cnstudio.study.running.roster import Participant, roster
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.enrolling import ask_enrolment, import_table
from cnstudio.ui.study.person import PersonView
from cnstudio.ui.widgets.controls import button, column, row, telling_failure
from cnstudio.ui.widgets.dialogs import choose_file
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView

_COLUMNS = ("ID", "Group", "State", "Order")


class ParticipantsTab(QFrame):
    changed = Signal()
    pilot_wanted = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.everyone: list[Participant] = []
        self.table = RowsView("Participants")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.person = PersonView(study)
        self.search = QLineEdit(placeholderText="Find an ID", clearButtonEnabled=True)
        self.search.setAccessibleName("Find an ID")
        left = QWidget()
        enrol = button("Enrol…", lambda: ask_enrolment(self, study, self._show_enrolled))
        importing = button("Import a table…", self._choose_table)
        pilot = button("Pilot run", self.pilot_wanted.emit)
        column(left, spacing=8).add(row(enrol, importing, pilot, self.search), (self.table, 1))
        self.setLayout(row((left, 1), (self.person, 1), margins=(0, 12, 0, 0), spacing=20))
        self.table.chosen.connect(lambda number: self.person.show_person(self.everyone[number]))
        self.search.textChanged.connect(lambda: self.refresh())
        self.person.changed.connect(self.changed)

    def refresh(self, chosen: str = "") -> None:
        chosen = chosen or (self.person.who.id if self.person.who else "")
        wanted = self.search.text().strip().upper()
        everyone = roster(self._study)
        self.everyone = [each for each in everyone if wanted in each.id]
        rows = list(map(_row, self.everyone))
        self.table.show_rows(RowsModel(_COLUMNS, len(rows), rows.__getitem__))
        self.person.show_person(None)
        self.person.title.setVisible(bool(rows or not everyone))
        self.person.about.setVisible(bool(rows or not everyone))
        names = [each.id for each in self.everyone]
        self.table.choose(names.index(chosen) if chosen in names else 0)

    def import_table(self, path: Path) -> None:
        with telling_failure(self):
            import_table(self, self._study, path)
            self.changed.emit()

    def _show_enrolled(self, participant: str) -> None:
        self.search.clear()
        self.refresh(participant)
        self.changed.emit()

    def _choose_table(self) -> None:
        if chosen := choose_file(self, "Import participants", "Tables", TABLE_SUFFIXES):
            self.import_table(chosen)


def _row(who: Participant) -> Row:
    state = "excluded" if who.exclusion else str(who.state)
    order = who.allocation.order if who.allocation else None
    return [who.id, "(pilot)" if who.is_pilot else who.group, state, order]
