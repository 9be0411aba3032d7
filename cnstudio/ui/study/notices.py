"""What needs seeing to in an unlocked study, above its tabs."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.open_runs import mark_open_run
from cnstudio.study.running.run import interrupted_here
from cnstudio.study.storage import decisions, opening
from cnstudio.study.storage.laptops import laptop_name
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.access_tab import ask_new_passphrase
from cnstudio.ui.study.passphrases import ProvenDialog
from cnstudio.ui.widgets.controls import column, tell
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.ui.write.drafts.banner import Banner

_ERASURE = {
    "": "Choose…",
    "accept": "Erase them here too, for good",
    "refuse": "Keep them: they did not withdraw",
}
_VERSION = {
    "": "Choose…",
    "accept": "Use the bundle's protocol",
    "refuse": "Keep this copy's protocol",
}


class Notices(QWidget):
    changed = Signal()
    rebuilt = Signal()  # the copy has another role
    participant_wanted = Signal(str)

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._open_runs: list[str] = []
        self._run = Banner("Show it", lambda: self.participant_wanted.emit(self._open_runs[0]))
        self._request = Banner("Decide…", self._ask_decision)
        self._reading = Banner("Take over…", self._ask_to_take_over)
        self._weak = Banner(
            "Change it…", lambda: ask_new_passphrase(self, study, self.changed.emit)
        )
        self._request.button.setVisible(not study.is_blind)
        column(self).add(self._run, self._request, self._reading, self._weak)
        mark_open_run(study.path, is_open=False)  # the first of these takes its place

    def refresh(self) -> None:
        study, requests = self._study, waiting_requests(self._study)
        self._open_runs = interrupted_here(study)
        self._run.say(
            f"The run of {', '.join(self._open_runs)} was cut off. Resume it, or an administrator "
            "can mark them as dropped out."
            if self._open_runs
            else ""
        )
        more = f" Further requests: {len(requests) - 1}." if requests[1:] else ""
        self._request.say(f"{requests[0]}{more}" if requests else "")
        self._reading.say(
            f"This is a copy of {self._original()}, for reading and exporting only. It cannot "
            "enrol or run participants, or change the protocol. If the original is lost, this "
            "copy can take over."
            if study.is_reading_copy and not study.is_blind
            else ""
        )
        is_weak = study.has_weak_passphrase and not study.is_blind
        self._weak.say("The study's passphrase is easy to guess." if is_weak else "")
        self.show()

    def _original(self) -> str:
        return laptop_name(self._study, self._study.fact("copy_of"))

    def _ask_decision(self) -> None:
        request = waiting_requests(self._study)[0]

        def decide(values: dict[str, Any]) -> object:
            if not values["decision"]:
                raise UserError("Choose what to do.")
            act = decisions.accept if values["decision"] == "accept" else decisions.refuse
            return waited_for(dialog, "Saving", lambda: act(self._study, request))

        def finish(erasure: object) -> None:
            self.changed.emit()
            if erasure:
                tell(self.window(), str(erasure))

        dialog = ProvenDialog(
            self, self._study, "A bundle needs your decision", str(request), "Confirm", decide
        )
        dialog.form.choice("decision", "Decision", _ERASURE if request.participant else _VERSION)
        dialog.submitted.connect(finish)
        dialog.open()

    def _ask_to_take_over(self) -> None:
        about = (
            f"This copy will become {self._original()}. Do this only if the original is lost or "
            "deleted, because two computers must never act as the same laptop. The audit trail "
            "will record it."
        )

        def take_over(_: object) -> None:
            waited_for(dialog, "Taking over", lambda: opening.take_over(self._study))

        heading = f"Take over as {self._original()}"
        dialog = ProvenDialog(self, self._study, heading, about, "Take over", take_over)
        dialog.submitted.connect(self.rebuilt)
        dialog.open()
