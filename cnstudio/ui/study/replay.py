"""A participant's responses, each with its timings and a replay of its typing."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from cnstudio.study.keystrokes import replay
from cnstudio.study.running.flags import FLAG_TITLES, trial_exclusion, trial_flags
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.responses import Response, answers_of, responses_of
from cnstudio.study.running.roster import Logged, Participant
from cnstudio.study.running.tasks import PRACTICE, Task, tasks_of
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.study.writing_process import process_measures
from cnstudio.ui.study.forms import reason_dialog
from cnstudio.ui.study.participant_window.pages import clock_text
from cnstudio.ui.study.participant_window.text_box import TextBox
from cnstudio.ui.study.process_dialog import ProcessDialog
from cnstudio.ui.widgets.controls import Choice, Notice, button, column, label, row

_FRAME_MILLISECONDS = 40
_SPEEDS = {"1×": 1, "2×": 2, "4×": 4, "8×": 8}


class _Shown(NamedTuple):
    who: str
    trial: int
    response: Response
    flags: str
    exclusion: str


class Replay(QWidget):
    changed = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.which = Choice("Response")
        self.which.box.setMaximumWidth(20 * self.fontMetrics().height())
        self.speed = Choice("Speed")
        self.speed.offer(_SPEEDS)
        self.box = TextBox("The response", scale=1.15)
        self.box.setReadOnly(True)
        self.box.setObjectName("card")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(500)
        self.slider.setPageStep(5000)
        self.slider.setAccessibleName("Time in the trial")
        self.summary = label(kind="small", wrap=True)
        self.flags = Notice()
        self._time = label(kind="muted")
        self._play = button("Replay", self._toggle)
        self._exclude = button("", self._ask_exclusion)
        self._frames = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        layout = column(self, spacing=8)
        layout.add(row(self.which, None, self.speed), (self.box, 1))
        layout.add(row(self._play, self.slider, self._time), self.summary, self.flags)
        layout.add(row(button("Writing process…", self._show_process), self._exclude, None))
        self._frames.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self._show_moment)
        self.which.box.activated.connect(self._show_response)

    def show_responses(self, who: Participant | None) -> None:
        before, options = self.which.value, self._options(who) if who else {}
        same = (each for each in options.values() if before and each[:2] == before[:2])
        self.which.offer(options, next(same, None))
        self.setVisible(bool(options))
        self._show_response()

    def _options(self, who: Participant) -> dict[str, _Shown]:
        written, answers = responses_of(self._study, who.id), answers_of(self._study, who.id)
        rule, options = current_protocol(self._study).exclude_flagged, {}
        for task in sorted(tasks_of(who), key=lambda task: task.number < 0):
            if response := written.get(task.number):
                flags = trial_flags(response, answers[0, task.number])
                exclusion = (
                    trial_exclusion(who, task.number, flags, rule) if task.number > 0 else ""
                )
                flagged = ", ".join(map(FLAG_TITLES.__getitem__, flags))
                options[_title(who, task)] = _Shown(
                    who.id, task.number, response, flagged, exclusion
                )
        return options

    def _show_response(self) -> None:
        self._pause()
        shown: _Shown | None = self.which.value
        end = round(1000 * shown.response.seconds) if shown else 0
        self.slider.setRange(0, end)
        self.slider.setValue(end)
        self._show_moment()
        if shown:
            typing = process_measures(shown.response.events, self._threshold())
            counts = {"Keys": "keystrokes", "Pauses": "pauses", "Revisions": "revisions"}
            figures = (f"{title}: {typing[name]}" for title, name in counts.items())
            self.summary.setText(" · ".join([f"Ended: {shown.response.ended}", *figures]))
            notes = {"Flagged": shown.flags, "Excluded": shown.exclusion}
            self.flags.say(" ".join(f"{title}: {each}." for title, each in notes.items() if each))
            action = "Reinstate this trial…" if shown.exclusion else "Exclude this trial…"
            self._exclude.setText(action)
            self._exclude.setVisible(shown.trial > 0)

    def _threshold(self) -> int:
        return current_protocol(self._study).pause_milliseconds

    def _show_process(self) -> None:
        shown, title = self.which.value, self.which.box.currentText()
        ProcessDialog(self, self._study, shown.who, title, shown.response, self._threshold()).open()

    def _ask_exclusion(self) -> None:
        shown = self.which.value
        action, kind = "Exclude", Logged.TRIAL_EXCLUDED
        about = "It will be left out of the analysis, and marked in the exports."
        if shown.exclusion:
            action, kind = "Reinstate", Logged.TRIAL_REINSTATED
            about = "It will be included in the analysis again."
        act = partial(log_with_reason, self._study, shown.who, kind, trial=shown.trial)
        heading = f"{action} trial {shown.trial} of {shown.who}"
        dialog = reason_dialog(self, heading, about, action, act)
        dialog.accepted.connect(self.changed)
        dialog.open()

    def _show_moment(self) -> None:
        events = self.which.value.response.events if self.which.value else []
        text, cursor = replay(events, self.slider.value())
        if text != self.box.toPlainText():
            self.box.show_text(text, cursor)
        self._time.setText(clock_text(self.slider.value()))

    def _toggle(self) -> None:
        if self._frames.isActive():
            self._pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._play.setText("Pause")
        self._frames.start()

    def _pause(self) -> None:
        self._frames.stop()
        self._play.setText("Replay")

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + _FRAME_MILLISECONDS * self.speed.value)
        if self.slider.value() == self.slider.maximum():
            self._pause()


def _title(who: Participant, task: Task) -> str:
    visit = who.allocation.visit_name(task.visit) if who.allocation else ""
    if task.number > 0:
        return f"{task.number}. {', '.join(filter(None, [visit, task.condition]))}: {task.topic}"
    warm_up = "Practice" if task.number == PRACTICE else "Typing baseline"
    return ", ".join(filter(None, [warm_up, visit]))
