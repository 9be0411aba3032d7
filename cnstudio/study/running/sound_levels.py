"""Meter readings: which are safe to run at, and which a trial ran under."""

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import Kind, flags_of
from cnstudio.study.protocol.checks import LOUDEST
from cnstudio.study.running.responses import Response
from cnstudio.study.running.roster import Logged, Participant
from cnstudio.study.running.tasks import Task
from cnstudio.study.storage.sounds import sound_title

TOLERANCE = 5  # decibels to either side of a condition's aim


def check_reading(decibels: float, aim: int) -> None:
    if decibels > LOUDEST:
        raise UserError(
            f"{decibels:g} dB can harm hearing. Turn the volume down to {aim or LOUDEST} dB or "
            "less, and measure again."
        )
    if aim and abs(decibels - aim) > TOLERANCE:
        raise UserError(
            f"The protocol asks for {aim} dB, give or take {TOLERANCE}. Turn the volume "
            f"{'down' if decibels > aim else 'up'}, and measure again."
        )


def readings_during(who: Participant, task: Task, response: Response) -> list[float | None]:
    """The one before its onset, and one for each time that it was resumed. None is no meter."""
    was_resumed = Kind.INTERRUPTED in flags_of(response.events)
    first: list[float | None] = []
    later: list[float | None] = []
    latest: list[float | None] = []
    for entry in who.log:
        if entry["visit"] != task.visit:
            continue
        is_before = entry["time"] <= response.onset
        if entry["kind"] == Logged.SOUND_CHECK:
            if entry["reason"].startswith(f"{sound_title(task.sound)}, "):
                latest = [entry["decibels"]]
                first = latest if is_before else first
        elif entry["kind"] == Logged.INTERRUPTED and entry["trial"] == task.number:
            later += latest if was_resumed and not is_before else []
    return first + later
