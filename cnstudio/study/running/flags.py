"""What went wrong in a trial, and whether that keeps it out of the analysis."""

from collections.abc import Collection, Mapping

from cnstudio.study.keystrokes import FLAGS, Kind, flags_of
from cnstudio.study.protocol.codebook import SOUND_HEARD
from cnstudio.study.running.responses import Response
from cnstudio.study.running.roster import Logged, Participant

FLAG_TITLES = {
    Kind.INTERRUPTED: "it was interrupted",
    Kind.LOST_FOCUS: "another window had the keyboard",
    Kind.SLEEP: "the laptop slept",
    Kind.AUDIO_FAILED: "the sound failed",
    Kind.PASTE_REFUSED: "pasting was tried",
}


def trial_flags(response: Response, answers: Mapping[str, int]) -> list[Kind]:
    found = set(flags_of(response.events))
    if answers.get(SOUND_HEARD.name) == 0:
        found.add(Kind.AUDIO_FAILED)
    return [flag for flag in FLAGS if flag in found]


def trial_exclusion(who: Participant, trial: int, flags: list[Kind], rule: Collection[str]) -> str:
    """The reason, if it is excluded. The lab's last word on a trial outweighs the rule."""
    entries = who.logged(Logged.TRIAL_EXCLUDED, Logged.TRIAL_REINSTATED)
    for entry in [each for each in entries if each["trial"] == trial][-1:]:
        return str(entry["reason"]) if entry["kind"] == Logged.TRIAL_EXCLUDED else ""
    return " and ".join(FLAG_TITLES[flag] for flag in flags if flag in rule)
