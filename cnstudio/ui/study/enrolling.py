"""The dialogs that enrol participants and correct their details."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running import enrolment
from cnstudio.study.running.arrangements import arrange
from cnstudio.study.running.roster import Participant, participant_named, roster
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.forms import FormDialog, InputForm
from cnstudio.ui.widgets.controls import SummaryTable, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog, confirm
from cnstudio.ui.widgets.waiting import waited_for

_REASON, _CHILD = "the reason", "a child"  # which no field can be called
_NO_NAMES = "Do not type names here. Keep the list that links IDs to people somewhere else."


def ask_enrolment(parent: QWidget, study: Study, then: Callable[[str], object]) -> None:
    protocol = current_protocol(study)

    def enrol(typed: dict[str, Any]) -> None:
        details = enrolment.read_details(protocol, typed)
        if alike := enrolment.lookalikes(protocol, details.values, roster(study)):
            question = f"These details are much like those of {', '.join(alike[:5])}."
            if not confirm(dialog, question, "It is someone else"):
                raise UserError(f"{question} Nobody was enrolled.")
        then(waited_for(dialog, "Enrolling", lambda: store(details, bool(typed.get(_CHILD)))))

    def store(details: enrolment.Details, is_child: bool) -> str:
        with study.change():
            who = participant_named(study, enrolment.enrol(study, details))
            if is_child:
                arrange(study, who, replace(who.arrangements, is_child=True))
        return who.id

    about = f"Only the group is required. {_NO_NAMES}"
    dialog = FormDialog(parent, "Enrol a participant", about, "Enrol", enrol)
    _add_fields(dialog.form, protocol)
    dialog.open()


def ask_correction(
    parent: QWidget, study: Study, who: Participant, then: Callable[[], object]
) -> None:
    protocol = current_protocol(study)

    def correct(typed: dict[str, Any]) -> None:
        details = enrolment.read_details(protocol, typed)
        with study.change():
            if _CHILD in typed:
                arrange(study, who, replace(who.arrangements, is_child=typed[_CHILD]))
            enrolment.correct(study, who, details, typed.get(_REASON, ""))
        then()

    dialog = FormDialog(parent, f"Details of {who.id}", _NO_NAMES, "Save", correct)
    _add_fields(dialog.form, protocol, may_be_child=not who.consent)
    if who.consent:
        dialog.form.line(_REASON, "Reason for the change")
    typed = {name: enrolment.as_typed(value) for name, value in who.values.items()}
    dialog.form.fill({enrolment.GROUP: who.group, _CHILD: who.arrangements.is_child, **typed})
    dialog.open()


def import_table(parent: QWidget, study: Study, path: Path) -> None:
    found = waited_for(parent, "Reading", lambda: enrolment.read_enrolments(study, path))
    question = f"Enrol the {len(found.rows):,} rows of {path.name} on this laptop?"
    if not confirm(parent, "\n\n".join([question, *found.notes]), "Enrol them"):
        return
    enrolled = waited_for(parent, "Enrolling", lambda: enrolment.enrol_all(study, found.rows))
    dialog = Dialog(parent)
    table = SummaryTable("New IDs", ["Row below the header", "Group", "ID"])
    pairs = enumerate(zip(found.rows, enrolled, strict=True), 1)
    table.show_rows([[str(number), details.group, who] for number, (details, who) in pairs])
    layout = column(dialog, (20, 18, 20, 16), spacing=12)
    layout.add(label("Note each person's ID", "heading"))
    layout.add(label("The list of participants keeps them in this order.", "muted"), (table, 1))
    layout.add(row(None, primary_button("Close", dialog.accept)))
    dialog.open()


def _add_fields(form: InputForm, protocol: Protocol, may_be_child: bool = True) -> None:
    # With several groups none is chosen, so that nobody lands in the first by default.
    groups = ["", *protocol.groups] if len(protocol.groups) > 1 else protocol.groups
    form.choice(enrolment.GROUP, "Group", {group: group or "Choose…" for group in groups})
    form.fields(protocol.enrolment_fields)
    if may_be_child and protocol.parent_consent.strip():
        form.tick(_CHILD, "A parent or guardian must consent, whatever their age")
