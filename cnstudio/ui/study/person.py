"""One participant: their details and responses, and what the lab can do about them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from cnstudio.errors import UserError
from cnstudio.study.protocol.counterbalance import order_name
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.protocol.file import consent_warning
from cnstudio.study.running.enrolment import as_typed
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Arrangements, Logged, Participant, State, Value
from cnstudio.study.running.run import drop_out
from cnstudio.study.storage.codes import read_id
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.laptops import laptop_name, laptop_names
from cnstudio.study.storage.records import shown_time
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study import visit_dialogs
from cnstudio.ui.study.enrolling import ask_correction
from cnstudio.ui.study.forms import FormDialog, reason_dialog
from cnstudio.ui.study.passphrases import ProvenDialog
from cnstudio.ui.study.replay import Replay
from cnstudio.ui.widgets.controls import (
    Notice,
    button,
    column,
    label,
    primary_button,
    row,
    tell,
    telling_failure,
)
from cnstudio.ui.widgets.waiting import after_showing, waited_for

_ERASING = (
    "Their details, texts, key logs and scores will be erased from this copy and its backups. "
    "Only the ID and the date are kept. This cannot be undone. Other laptops erase them when "
    "they merge a later bundle from the master."
)
_FIRST_STEPS = (
    "Look through the Protocol tab and try a pilot run. Then enrol someone, or import a table with "
    "a column for the group."
)
_HIDDEN = "To see their group, details and texts, tick the box under the list."
_FOR_AN_ASSISTANT = (
    "An administrator enrols participants, or hands them to this laptop in a bundle. A pilot run "
    "shows you what they will see."
)


class PersonView(QFrame):
    changed = Signal()
    run_wanted = Signal(str)

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.who: Participant | None = None
        self.title = label(kind="heading")
        self.about = label(kind="muted", wrap=True)
        self.alert = Notice()
        self.replay = Replay(study)
        self._is_revealed = False
        self._showing = after_showing(self, self._catch_up)
        self._start = primary_button("", lambda: self.run_wanted.emit(self._person().id))
        self._edit = button("Details…", self._correct)
        self.menu = QMenu(self)
        self._more = QPushButton("More")
        self._more.setMenu(self.menu)
        layout = column(self, spacing=8)
        layout.add(row(self.title, None, self._start, self._edit, self._more), self.about)
        layout.add(self.alert, (self.replay, 100), None)
        self.replay.changed.connect(self.changed)

    def show_person(
        self, who: Participant | None, is_revealed: bool = False, alike: str = ""
    ) -> None:
        """`alike` names anyone whose details are much the same."""
        self.who, self._is_revealed = who, is_revealed
        can_run = bool(who and who.has_more_to_do and who.laptop == self._study.laptop)
        self._start.setVisible(can_run)
        self._edit.setVisible(bool(who and is_revealed and who.state is not State.DECLINED))
        self._more.setVisible(bool(who))
        self.replay.show_responses(who if is_revealed and self.isVisible() else None)
        self.title.setText(who.id if who else "Nobody is enrolled yet")
        if not who:
            self.alert.say()
            self.about.setText(_FOR_AN_ASSISTANT if self._study.is_blind else _FIRST_STEPS)
            return
        protocol = who.allocation.protocol if who.allocation else current_protocol(self._study)
        start = f"Start visit {who.next_visit}" if protocol.visits else "Start the run"
        self._start.setText("Resume the run" if who.state is State.UNDER_WAY else start)
        hidden = [] if self._study.is_blind else [_HIDDEN]
        lines = [self._standing(who), *(_details(who, protocol) if is_revealed else hidden)]
        self.about.setText("\n".join(filter(None, lines)))
        self.alert.say(_alert(who, protocol, is_revealed, alike))
        self._fill_menu(who, protocol, can_run, is_revealed)

    def showEvent(self, event: QShowEvent) -> None:
        self._showing.start()

    def _catch_up(self) -> None:
        """The responses come a moment after the rest, or unlocking would hold the window."""
        if self._is_revealed and self.replay.isHidden():
            with telling_failure(self):
                self.replay.show_responses(self.who)

    def _person(self) -> Participant:
        assert self.who
        return self.who

    def _standing(self, who: Participant) -> str:
        sentences = [
            f"{'A pilot, on' if who.is_pilot else 'On'} {laptop_name(self._study, who.laptop)}."
        ]
        if who.consent and not who.is_pilot:
            by = "Parent and child agreed" if who.consent.is_child else "Consented"
            time = shown_time(who.consent.time)
            sentences.append(f"{by} to version {who.consent.version} at {time}.")
        elif who.arrangements.is_child:
            sentences.append("This is a child, so a parent or guardian must be there.")
        if who.due and not who.is_pilot:
            sentences.append(f"Visit {who.next_visit} is due from {who.due}.")
        if (size := who.arrangements.type_size) != Arrangements().type_size:
            sentences.append(f"Their type size is {size}%.")
        if extra := who.arrangements.extra_time:
            sentences.append(f"They get {extra}% extra time.")
        return " ".join(sentences)

    def _fill_menu(
        self, who: Participant, protocol: Protocol, can_run: bool, is_revealed: bool
    ) -> None:
        study = self._study
        self.menu.clear()
        if who.has_more_to_do:
            arranging = partial(visit_dialogs.arrangements_dialog, self, study, who)
            self._offer_dialog("Type size and extra time…", arranging)
        if is_revealed and protocol.visit_fields and who.state is not State.DECLINED:
            for visit in range(1, protocol.visit_count + 1):
                recording = partial(visit_dialogs.visit_dialog, self, study, who, visit, "Save")
                self._offer_dialog(f"Details of visit {visit}…", recording)
        about = "Note anything that did not go as the protocol says."
        self._offer("Log a deviation", about, self._logging(Logged.DEVIATION))
        if study.is_blind:
            return
        if who.exclusion:
            self._offer(
                "Reinstate",
                "They will be included in the analysis again.",
                self._logging(Logged.REINSTATED),
            )
        else:
            about = (
                "Their data is kept, but is marked as excluded and left out of the analysis. The "
                "next person in their group takes their place in the counterbalancing."
            )
            self._offer("Exclude", about, self._logging(Logged.EXCLUDED))
        if can_run:
            about = (
                "Their run ends here, and what they have written is kept. The next person in "
                "their group takes their place in the counterbalancing."
            )
            self._offer("Mark as dropped out", about, partial(drop_out, study, who.id))
        if who.has_more_to_do and (can_run or study.is_master) and len(laptop_names(study)) > 1:
            handing = partial(visit_dialogs.ask_handover, self, study, who.id, self.changed.emit)
            self.menu.addAction("Hand over to another laptop…", handing)
        self.menu.addSeparator()
        erasing = partial(ask_erasure, self, study, self.changed.emit, who.id)
        self.menu.addAction("Withdraw and erase…", erasing)

    def _logging(self, kind: Logged) -> Callable[[str], None]:
        return partial(log_with_reason, self._study, self._person().id, kind)

    def _offer(self, action: str, about: str, act: Callable[[str], object]) -> None:
        heading = f"{action}: {self._person().id}"
        self._offer_dialog(f"{action}…", partial(reason_dialog, self, heading, about, action, act))

    def _offer_dialog(self, entry: str, make: Callable[[], FormDialog]) -> None:
        def ask() -> None:
            dialog = make()
            dialog.accepted.connect(self.changed)
            dialog.open()

        self.menu.addAction(entry, ask)

    def _correct(self) -> None:
        ask_correction(self, self._study, self._person(), self.changed.emit)


def ask_erasure(parent: QWidget, study: Study, then: Callable[[], object], who: str = "") -> None:
    def carry_out(typed: dict[str, Any]) -> str:
        if who and read_id(typed["id"]) != who:
            raise UserError(f"That is not {who}.")
        return str(waited_for(dialog, "Erasing", lambda: erase(study, typed["id"])))

    def finish(report: str) -> None:
        then()
        tell(parent.window(), report)

    heading = f"Withdraw and erase {who or 'a participant'}"
    dialog = ProvenDialog(parent, study, heading, _ERASING, "Erase for good", carry_out)
    dialog.form.line("id", "Type the ID")
    dialog.submitted.connect(finish)
    dialog.open()


def _details(who: Participant, protocol: Protocol) -> list[str]:
    titles = {field.name: field.title for field in protocol.fields}

    def listed(values: Mapping[str, Value]) -> list[str]:
        known = {name: value for name, value in values.items() if value is not None}
        return [f"{titles.get(name, name)}: {as_typed(each)}" for name, each in known.items()]

    lines = [" · ".join(filter(None, ["" if who.is_pilot else who.group, *listed(who.values)]))]
    if plan := who.allocation:
        drawn = {"Arm": plan.arm, "Visits": order_name(plan.visits)}
        lines.append(" · ".join(f"{title}: {each}" for title, each in drawn.items() if each))
    for visit, values in sorted(who.visit_values.items()):
        lines.append(" · ".join([f"Visit {visit}", *listed(values)]))
    return lines


def _alert(who: Participant, protocol: Protocol, is_revealed: bool, alike: str) -> str:
    if who.exclusion:
        return f"Excluded: {who.exclusion}" if is_revealed else "Excluded."
    if who.state is State.DECLINED:
        return (
            "They did not consent. Their details are hidden but not yet erased. To erase them, "
            "choose More, then Withdraw and erase."
        )
    if who.state is State.UNDER_WAY:
        return "The run was interrupted. If you resume it, it carries on from where it stopped."
    if who.arrangements.is_child and not (who.consent or protocol.parent_consent.strip()):
        return (
            "This is a child, and the protocol has no text for a parent's consent or a child's "
            "assent. Take both on paper."
        )
    if alike:
        return f"Their details are much like those of {alike}. Could it be the same person?"
    if who.counts and not who.consent:
        return consent_warning(protocol, is_child=who.arrangements.is_child)
    return ""
