"""A trial's log of keys and edits, and the pauses, bursts and revisions that it shows."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

PAUSE_MILLISECONDS = 2000  # the usual threshold in writing research


class Kind(StrEnum):
    DOWN = "down"
    UP = "up"
    EDIT = "edit"
    PASTE_REFUSED = "paste_refused"
    LOST_FOCUS = "lost_focus"
    SLEEP = "sleep"
    AUDIO_FAILED = "audio_failed"
    INTERRUPTED = "interrupted"


FLAGS = (Kind.INTERRUPTED, Kind.LOST_FOCUS, Kind.SLEEP, Kind.AUDIO_FAILED, Kind.PASTE_REFUSED)
_BREAKS_IN_TIME = (Kind.INTERRUPTED, Kind.SLEEP)


class Event(NamedTuple):
    milliseconds: int  # from the prompt's onset
    kind: str
    text: str = ""  # the name of a key, or what an edit put in
    at: int = 0  # in code points
    removed: int = 0


@dataclass(frozen=True)
class Timings:
    first_key_seconds: float | None
    keystrokes: int
    characters_typed: int
    characters_deleted: int
    characters_per_minute: float | None
    key_interval_ms: float | None
    pauses: int
    pause_seconds: float
    bursts: int
    burst_characters: float | None
    revisions: int


def encode_events(events: Sequence[Event]) -> str:
    return json.dumps(events, separators=(",", ":"), ensure_ascii=False)


def decode_events(stored: str) -> list[Event]:
    return [Event(*each) for each in json.loads(stored)]


def edit_between(old: str, new: str, cursor: int) -> tuple[str, int, int]:
    """What was put in, where, and how much went. The cursor ends it, which settles "aa"."""
    after = 0
    while after < min(len(old), len(new) - cursor) and old[-1 - after] == new[-1 - after]:
        after += 1
    before = 0
    while before < min(len(old), len(new)) - after and old[before] == new[before]:
        before += 1
    return new[before : len(new) - after], before, len(old) - after - before


def replay(events: Iterable[Event], until: float = float("inf")) -> tuple[str, int]:
    """The text at that many milliseconds, and where it was last edited."""
    text, cursor = "", 0
    for event in events:
        if event.kind == Kind.EDIT and event.milliseconds <= until:
            text = text[: event.at] + event.text + text[event.at + event.removed :]
            cursor = event.at + len(event.text)
    return text, cursor


def flags_of(events: Iterable[Event]) -> list[Kind]:
    kinds = {event.kind for event in events}
    return [flag for flag in FLAGS if flag in kinds]


def timings(events: Sequence[Event]) -> Timings:
    edits = [event for event in events if event.kind == Kind.EDIT]
    marks = [event for event in events if event.kind in (Kind.EDIT, *_BREAKS_IN_TIME)]
    intervals = [
        second.milliseconds - first.milliseconds
        for first, second in pairwise(marks)
        if first.kind == second.kind == Kind.EDIT
    ]
    pauses = [each for each in intervals if each >= PAUSE_MILLISECONDS]
    typed, bursts = sum(len(edit.text) for edit in edits), _bursts(marks)
    return Timings(
        first_key_seconds=edits[0].milliseconds / 1000 if edits else None,
        keystrokes=sum(event.kind == Kind.DOWN for event in events),
        characters_typed=typed,
        characters_deleted=sum(edit.removed for edit in edits),
        characters_per_minute=60_000 * typed / sum(intervals) if sum(intervals) else None,
        key_interval_ms=median(intervals) if intervals else None,
        pauses=len(pauses),
        pause_seconds=sum(pauses) / 1000,
        bursts=len(bursts),
        burst_characters=fmean(bursts) if bursts else None,
        revisions=_revisions(edits),
    )


def _bursts(marks: Sequence[Event]) -> list[int]:
    """The characters typed in each stretch between pauses."""
    bursts, last = [0], 0
    for event in marks:
        if event.kind != Kind.EDIT or event.milliseconds - last >= PAUSE_MILLISECONDS:
            bursts.append(0)
        bursts[-1] += len(event.text) if event.kind == Kind.EDIT else 0
        last = event.milliseconds
    return [each for each in bursts if each]


def _revisions(edits: Sequence[Event]) -> int:
    """A run of deletions at one place is one, and so is going back to put something in."""
    count = length = cursor = 0
    was_deleting = False
    for edit in edits:
        if edit.removed:
            count += not (was_deleting and cursor in (edit.at, edit.at + edit.removed))
        else:
            count += edit.at not in (cursor, length)
        was_deleting = bool(edit.removed) and not edit.text
        length += len(edit.text) - edit.removed
        cursor = edit.at + len(edit.text)
    return count
