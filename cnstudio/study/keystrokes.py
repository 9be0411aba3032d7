"""A trial's log of keys and edits."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import starmap
from typing import NamedTuple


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


class Event(NamedTuple):
    milliseconds: int  # from the prompt's onset
    kind: str
    text: str = ""  # the name of a key, or what an edit put in
    at: int = 0  # in code points
    removed: int = 0


def encode_events(events: Sequence[Event]) -> str:
    return json.dumps(events, separators=(",", ":"), ensure_ascii=False)


def decode_events(stored: str) -> list[Event]:
    return list(starmap(Event, json.loads(stored)))


def edit_between(old: str, new: str, cursor: int) -> tuple[str, int, int]:
    """What was put in, where, and how much went. The cursor ends it, which settles "aa"."""
    after = 0
    while after < min(len(old), len(new) - cursor) and old[-1 - after] == new[-1 - after]:
        after += 1
    before = 0
    while before < min(len(old), len(new)) - after and old[before] == new[before]:
        before += 1
    return new[before : len(new) - after], before, len(old) - after - before


def edited(text: str, edit: Event) -> str:
    return text[: edit.at] + edit.text + text[edit.at + edit.removed :]


def replay(events: Iterable[Event], until: float = float("inf")) -> tuple[str, int]:
    """The text at that many milliseconds, and where it was last edited."""
    text, cursor = "", 0
    for event in events:
        if event.kind == Kind.EDIT and event.milliseconds <= until:
            text, cursor = edited(text, event), event.at + len(event.text)
    return text, cursor


def flags_of(events: Iterable[Event]) -> list[Kind]:
    kinds = {event.kind for event in events}
    return [flag for flag in FLAGS if flag in kinds]
