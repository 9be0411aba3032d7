"""One participant: their details and responses, and what the lab can do about them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from cnstudio.errors import UserError
from cnstudio.study.running.enrolment import as_typed
from cnstudio.study.running.responses import responses_of
from cnstudio.study.running.roster import Logged, Participant, State, log_with_reason
from cnstudio.study.running.run import drop_out
from cnstudio.study.running.tasks import BASELINE, tasks_of
from cnstudio.study.storage.codes import read_id
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.enrolling import ask_correction
from cnstudio.ui.study.forms import FormDialog
from cnstudio.ui.study.replay import Replay
from cnstudio.ui.widgets.controls import Notice, button, column, label, primary_button, row, tell

_ERASING = (
    "Their details, texts, key logs and scores go from this copy and its backups, and from every "
    "copy that merges a later bundle. Only the ID and the date stay. It cannot be undone."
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
        self.replay = Replay()
        self._start = primary_button("", lambda: self.run_wanted.emit(self._person().id))
        self._edit = button("Details…", self._correct)
        self.menu = QMenu(self)
        self._more = QPushButton("More")
        self._more.setMenu(self.menu)
        layout = column(self, spacing=8)
        layout.add(row(self.title, None, self._start, self._edit, self._more), self.about)
        layout.add(self.alert, (self.replay, 100), None)

    def show_person(self, who: Participant | None) -> None:
        self.who = who
        is_open = bool(who and who.state in (State.ENROLLED, State.UNDER_WAY))
        is_here = bool(who and who.laptop == self._study.laptop)
        self._start.setVisible(is_open and is_here)
        self._edit.setVisible(bool(who))
        self._more.setVisible(bool(who))
        self.replay.show_responses(self._responses(who) if who else {})
        self.alert.say(_alert(who) if who else "")
        self.title.setText(who.id if who else "Nobody is enrolled yet")
        if not who:
            self.about.setText(
                "Look through the Protocol tab and try a pilot run. Then enrol someone, or import "
                "a table with a column for the group."
            )
            return
        self._start.setText("Resume the run" if who.allocation else "Start the run")
        self.about.setText(self._describe(who))
        self.menu.clear()
        if who.exclusion:
            self._offer("Reinstate", "They count again.", self._logging(Logged.REINSTATED))
        else:
            about = "Their data is kept and marked, and their slot goes to the next in their group."
            self._offer("Exclude", about, self._logging(Logged.EXCLUDED))
        about = "Whatever did not go as the protocol says."
        self._offer("Log a deviation", about, self._logging(Logged.DEVIATION))
        if is_open and is_here:
            about = "Their run ends as it stands, and their slot goes to the next in their group."
            self._offer(
                "Mark as dropped out", about, lambda why: drop_out(self._study, who.id, why)
            )
        self.menu.addSeparator()
        self.menu.addAction("Withdraw and erase…", self._ask_erasure)

    def _person(self) -> Participant:
        assert self.who
        return self.who

    def _describe(self, who: Participant) -> str:
        titles = {field.name: field.title for field in current_protocol(self._study).fields}
        values = [
            f"{titles.get(name, name)}: {as_typed(each)}" for name, each in who.values.items()
        ]
        place = (
            f"{'Pilot' if who.is_pilot else who.group}, on {laptop_names(self._study)[who.laptop]}."
        )
        if who.allocation and not who.is_pilot:
            consented = who.allocation.consented[:16].replace("T", " ")
            place += f" Consented to version {who.allocation.version} at {consented} UTC."
        return "\n".join(filter(None, [place, " · ".join(values)]))

    def _responses(self, who: Participant) -> dict[str, Any]:
        written = responses_of(self._study, who.id)
        tasks = tasks_of(who.allocation) if who.allocation else []
        return {
            f"{task.number}. {task.condition}: {task.topic}"
            if task.number > 0
            else ("Typing baseline" if task.number == BASELINE else task.title): written[
                task.number
            ]
            for task in sorted(tasks, key=lambda task: task.number < 0)
            if task.number in written
        }

    def _logging(self, kind: Logged) -> Callable[[str], None]:
        return lambda reason: log_with_reason(self._study, self._person().id, kind, reason)

    def _offer(self, action: str, about: str, act: Callable[[str], object]) -> None:
        def ask() -> None:
            heading = f"{action}: {self._person().id}"
            dialog = FormDialog(self, heading, about, action, lambda typed: act(typed["reason"]))
            dialog.form.line("reason", "Reason", "No names")
            dialog.accepted.connect(self.changed)
            dialog.open()

        self.menu.addAction(f"{action}…", ask)

    def _correct(self) -> None:
        ask_correction(self, self._study, self._person(), self.changed.emit)

    def _ask_erasure(self) -> None:
        ask_erasure(self, self._study, self.changed.emit, self._person().id)


def ask_erasure(parent: QFrame, study: Study, then: Callable[[], object], who: str = "") -> None:
    def carry_out(typed: dict[str, Any]) -> str:
        if who and read_id(typed["id"]) != who:
            raise UserError(f"That is not {who}.")
        return str(erase(study, typed["id"]))

    def finish(report: str) -> None:
        then()
        tell(parent.window(), report)

    heading = f"Withdraw and erase {who or 'a participant'}"
    dialog = FormDialog(parent, heading, _ERASING, "Erase for good", carry_out)
    dialog.form.line("id", "Type the ID")
    dialog.submitted.connect(finish)
    dialog.open()


def _alert(who: Participant) -> str:
    if who.exclusion:
        return f"Excluded: {who.exclusion}"
    if who.logged(Logged.DECLINED) and not who.allocation:
        return "They did not consent. Unless that was a slip, erase their details under More."
    is_under_way = who.state is State.UNDER_WAY
    return "The run was interrupted. It goes on where it was." if is_under_way else ""
