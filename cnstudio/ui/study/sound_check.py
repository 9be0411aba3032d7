"""Before a run: the lab hears each sound, and notes what the meter reads."""

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.protocol.definition import Field
from cnstudio.study.running.enrolment import read_value
from cnstudio.study.running.roster import Logged
from cnstudio.study.running.run import Run
from cnstudio.study.running.sound_levels import check_reading
from cnstudio.study.running.system_volume import read_volume
from cnstudio.study.storage.sounds import sound_title
from cnstudio.ui.study.forms import FormDialog
from cnstudio.ui.widgets.controls import button, label, row

if TYPE_CHECKING:
    from cnstudio.ui.study.participant_window.player import Player

_READING = Field("decibels", "Meter reading", "number", lowest=20)


class SoundCheck(FormDialog):
    def __init__(self, parent: QWidget, run: Run, sound: str, player: "Player") -> None:
        # A run has one volume, which its first check sets.
        aim = 0 if player.checked_device else run.sounds()[sound]
        setting = f"Set the computer's volume so that it reads {aim} dB. " if aim else ""
        about = (
            "Do this before the participant sits down. Play the sound, and hold a sound meter "
            f"where their head will be. {setting}Then leave the volume alone."
        )
        super().__init__(parent, f"Sound check: {sound_title(sound)}", about, "Continue", self._log)
        self._run, self._sound, self._player, self._aim = run, sound, player, aim
        self.status = label(kind="muted", wrap=True)
        self._play_button = button("Play", self._play)
        playing = row(self._play_button, (self.status, 1))
        self.body.insertLayout(2, playing)
        self.form.line("decibels", "Meter reading (dB)")
        self.form.tick("has_no_meter", "We have no meter")
        self.form.tick("is_heard", "I can hear it from the participant's seat")
        player.started.connect(self._show_playing)
        player.failed.connect(self._show_failure)
        self.finished.connect(self._let_go)

    def open(self) -> None:
        super().open()
        self._play_button.setFocus()

    def _play(self) -> None:
        self.problem.say()
        self.status.setText("Starting…")
        self.status.repaint()
        self._player.play(self._sound)

    def _show_playing(self) -> None:
        self.status.setText(f"Playing on {self._player.device.description()}")

    def _show_failure(self, problem: str) -> None:
        self.status.clear()
        self.problem.say(problem)

    def _let_go(self) -> None:
        self._player.started.disconnect(self._show_playing)
        self._player.failed.disconnect(self._show_failure)
        self._player.stop()

    def _log(self, values: dict[str, Any]) -> None:
        if not (self._player.is_sounding and values["is_heard"]):
            raise UserError("The run cannot start until the sound is playing, and you can hear it.")
        reading = read_value(_READING, values["decibels"].lower().removesuffix("db"))
        if not isinstance(reading, float) and not values["has_no_meter"]:
            raise UserError("Type the meter's reading, or tick that you have no meter.")
        decibels = reading if isinstance(reading, float) else None
        if decibels:
            check_reading(decibels, self._aim)
        device = self._player.checked_device = self._player.device
        self._player.checked_volume = read_volume()
        heard = f"{sound_title(self._sound)}, on {device.description()}."
        heard += "" if reading else " No meter."
        self._run.log(Logged.SOUND_CHECK, heard, decibels=decibels)
