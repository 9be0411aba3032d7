"""A participant's responses, each with its timings and a replay of its typing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from cnstudio.study.keystrokes import flags_of, replay, timings
from cnstudio.study.running.responses import Response
from cnstudio.ui.study.participant_window.pages import clock_text
from cnstudio.ui.study.participant_window.text_box import TextBox
from cnstudio.ui.widgets.controls import Choice, Notice, button, column, label, row

_FRAME_MILLISECONDS = 40
_SPEEDS = {"1×": 1, "2×": 2, "4×": 4, "8×": 8}


class Replay(QWidget):
    def __init__(self) -> None:
        super().__init__()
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
        self._frames = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        layout = column(self, spacing=8)
        layout.add(row(self.which, None, self.speed), (self.box, 1))
        layout.add(row(self._play, self.slider, self._time), self.summary, self.flags)
        self._frames.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self._show_moment)
        self.which.box.activated.connect(self._show_response)

    def show_responses(self, responses: dict[str, Response]) -> None:
        self.which.offer(responses)
        self.setVisible(bool(responses))
        self._show_response()

    def _show_response(self) -> None:
        self._pause()
        response: Response | None = self.which.value
        end = round(1000 * response.seconds) if response else 0
        self.slider.setRange(0, end)
        self.slider.setValue(end)
        self._show_moment()
        if response:
            typing = timings(response.events)
            self.summary.setText(
                f"Ended: {response.ended} · Keys: {typing.keystrokes} · Pauses: {typing.pauses} · "
                f"Bursts: {typing.bursts} · Revisions: {typing.revisions}"
            )
            flags = ", ".join(flags_of(response.events)).replace("_", " ")
            self.flags.say(flags and f"Flagged: {flags}")

    def _show_moment(self) -> None:
        events = self.which.value.events if self.which.value else []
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
