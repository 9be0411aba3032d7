"""The dialogs that enrol participants and correct their details."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running import enrolment
from cnstudio.study.running.roster import Participant
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.forms import FormDialog, InputForm
from cnstudio.ui.widgets.controls import SummaryTable, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog, confirm

_REASON = "the reason"  # which no field can be called
_NO_NAMES = "Type no names here. Keep the list that links IDs to people somewhere else."


def ask_enrolment(parent: QWidget, study: Study, then: Callable[[str], object]) -> None:
    protocol = current_protocol(study)

    def enrol(typed: dict[str, Any]) -> None:
        then(enrolment.enrol(study, enrolment.read_details(protocol, typed)))

    dialog = FormDialog(parent, "Enrol a participant", _NO_NAMES, "Enrol", enrol)
    _add_fields(dialog.form, protocol)
    dialog.open()


def ask_correction(
    parent: QWidget, study: Study, who: Participant, then: Callable[[], object]
) -> None:
    protocol = current_protocol(study)

    def correct(typed: dict[str, Any]) -> None:
        enrolment.correct(
            study, who, enrolment.read_details(protocol, typed), typed.get(_REASON, "")
        )
        then()

    dialog = FormDialog(parent, f"Details of {who.id}", _NO_NAMES, "Save", correct)
    _add_fields(dialog.form, protocol)
    if who.allocation:
        dialog.form.line(_REASON, "Reason for the change")
    typed = {name: enrolment.as_typed(value) for name, value in who.values.items()}
    dialog.form.fill({enrolment.GROUP: who.group, **typed})
    dialog.open()


def import_table(parent: QWidget, study: Study, path: Path) -> None:
    found = enrolment.read_enrolments(study, path)
    question = f"Enrol the {len(found.rows):,} rows of {path.name} on this laptop?"
    if not confirm(parent, "\n\n".join([question, *found.notes]), "Enrol them"):
        return
    enrolled = enrolment.enrol_all(study, found.rows)
    dialog = Dialog(parent)
    table = SummaryTable("New IDs", ["Row below the header", "Group", "ID"])
    pairs = enumerate(zip(found.rows, enrolled, strict=True), 1)
    table.show_rows([[str(number), details.group, who] for number, (details, who) in pairs])
    layout = column(dialog, (20, 18, 20, 16), spacing=12)
    layout.add(label("Note each person's ID", "heading"))
    layout.add(label("The list of participants keeps them in this order.", "muted"), (table, 1))
    layout.add(row(None, primary_button("Close", dialog.accept)))
    dialog.open()


def _add_fields(form: InputForm, protocol: Protocol) -> None:
    # With several groups none is chosen, so that nobody lands in the first by default.
    groups = ["", *protocol.groups] if len(protocol.groups) > 1 else protocol.groups
    form.choice(enrolment.GROUP, "Group", {group: group or "Choose…" for group in groups})
    for field in protocol.fields:
        if field.kind == "choice":
            options = {choice: choice or "Not known" for choice in ("", *field.choices)}
            form.choice(field.name, field.title, options)
        else:
            form.line(field.name, field.title)
