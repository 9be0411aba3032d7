"""The dialogs that settle things before a visit: its details, the screen, and the laptop."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.protocol.definition import Field, Protocol
from cnstudio.study.running import arrangements
from cnstudio.study.running.enrolment import as_typed, read_values
from cnstudio.study.running.roster import Logged, Participant, roster
from cnstudio.study.running.run import Run
from cnstudio.study.storage.laptops import laptop_name, laptop_names
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.forms import FormDialog

_HANDING = (
    "After this, only that laptop can run them. Write a bundle here afterwards, and merge it on "
    "that laptop. If a laptop is lost, the master can take its participants back in the same way."
)


def visit_fields(study: Records, protocol: Protocol) -> list[Field]:
    return [f for f in protocol.visit_fields if f.asked == "visit_by_anyone" or not study.is_blind]


def visit_dialog(
    parent: QWidget, study: Records, who: Participant, visit: int, action: str
) -> FormDialog:
    fields = visit_fields(
        study, who.allocation.protocol if who.allocation else current_protocol(study)
    )

    def record(typed: dict[str, Any]) -> None:
        arrangements.record_visit(study, who, visit, read_values(fields, typed))

    about = "Leave out anything that you do not know. An administrator can add or correct it later."
    dialog = FormDialog(parent, f"Visit {visit} of {who.id}", about, action, record)
    dialog.form.fields(fields)
    dialog.form.fill(
        {name: as_typed(each) for name, each in who.visit_values.get(visit, {}).items()}
    )
    return dialog


def early_visit_dialog(parent: QWidget, run: Run) -> FormDialog:
    def log(typed: dict[str, Any]) -> None:
        if not typed["reason"]:
            raise UserError("Give a reason, or cancel.")
        run.log(Logged.DEVIATION, f"Visit {run.visit} was early: {typed['reason']}")

    about = (
        f"The protocol asks for {run.protocol.days_between_visits} days between visits, so this "
        f"one is due from {run.participant.due}. Going on is logged as a deviation."
    )
    dialog = FormDialog(parent, f"Visit {run.visit} is early", about, "Go on", log)
    dialog.form.line("reason", "Reason", "Do not type anyone's name")
    return dialog


def arrangements_dialog(parent: QWidget, study: Study, who: Participant) -> FormDialog:
    def arrange(values: dict[str, Any]) -> None:
        arrangements.arrange(study, who, replace(who.arrangements, **values))

    about = "These apply from the start of their next visit, and are recorded in the exports."
    dialog = FormDialog(parent, f"Type size and extra time for {who.id}", about, "Save", arrange)
    dialog.form.number("type_size", "Type size", arrangements.TYPE_SIZES, "%").setSingleStep(10)
    extra = dialog.form.number("extra_time", "Extra time", arrangements.EXTRA_TIMES, "%", "None")
    extra.setSingleStep(5)
    dialog.form.fill(asdict(who.arrangements))
    return dialog


def ask_handover(parent: QWidget, study: Study, chosen: str, then: Callable[[], object]) -> None:
    def hand_over(values: dict[str, Any]) -> None:
        if not values["people"]:
            raise UserError("Tick the participants to hand over.")
        arrangements.hand_over(study, values["people"], int(values["laptop"]))

    people = {
        who.id: f"{who.id}, {who.state}, on {laptop_name(study, who.laptop)}"
        for who in roster(study)
        if who.has_more_to_do and who.counts and (study.is_master or who.laptop == study.laptop)
    }
    names = sorted(laptop_names(study).items(), key=lambda each: each[0] == study.laptop)
    dialog = FormDialog(parent, "Hand over to another laptop", _HANDING, "Hand over", hand_over)
    dialog.form.choice("laptop", "To", {str(number): name for number, name in names})
    dialog.form.ticks("people", "Participants", people)
    dialog.form.fill({"people": [chosen]})
    dialog.accepted.connect(then)
    dialog.open()
