"""The pauses, bursts and revisions that a trial's log shows."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from statistics import fmean, median
from typing import NamedTuple

from cnstudio.study.keystrokes import Event, Kind, edited

_EDITS_AND_BREAKS = {Kind.EDIT, Kind.INTERRUPTED, Kind.SLEEP}
_CONTEXT = 12  # characters before an edit, which is enough to tell where it is
_AFTER_A_PARAGRAPH = re.compile(r"\n\s*\Z")
_AFTER_A_SENTENCE = re.compile(r"[.!?…。！？؟।][\"'”’»)\]]*\s*\Z")
_IN_A_WORD = re.compile(r"\w['’-]?\|\w|\w\|['’-]|\d[.,]\|\d")  # the bar is the edit's place


class Location(StrEnum):
    WITHIN_WORDS = "within_words"
    BETWEEN_WORDS = "between_words"
    BETWEEN_SENTENCES = "between_sentences"
    BETWEEN_PARAGRAPHS = "between_paragraphs"
    BEFORE_REVISIONS = "before_revisions"


class EndedBy(StrEnum):
    PAUSE = "pause"  # a P-burst
    REVISION = "revision"  # an R-burst
    OTHER = "end or interruption"


class Edit(NamedTuple):
    event: Event
    gap: int | None  # from the edit before, unless there was none or the trial was interrupted
    before: str  # the last characters before its place
    starts_revision: bool
    length: int  # of the text after it

    @property
    def location(self) -> Location:
        before, coming = self.before, self.event.text[:1]
        if self.starts_revision or self.event.removed:
            return Location.BEFORE_REVISIONS
        if coming == "\n" or _AFTER_A_PARAGRAPH.search(before):
            return Location.BETWEEN_PARAGRAPHS
        if _IN_A_WORD.search(f"{before[-2:].replace('|', ' ')}|{coming}"):
            return Location.WITHIN_WORDS
        is_after_sentence = not before or _AFTER_A_SENTENCE.search(before)
        return Location.BETWEEN_SENTENCES if is_after_sentence else Location.BETWEEN_WORDS


class Pause(NamedTuple):
    start: int  # in milliseconds from the prompt's onset
    milliseconds: int
    location: Location


class Burst(NamedTuple):
    start: int
    milliseconds: int
    characters: int
    ended_by: EndedBy


def edits_in(events: Sequence[Event]) -> Iterator[Edit]:
    """A run of deletions at one place is one revision, and so is going back to put something in."""
    text, cursor, was_deleting = "", 0, False
    last: int | None = None
    for event in [each for each in events if each.kind in _EDITS_AND_BREAKS]:
        if event.kind != Kind.EDIT:
            last = None
            continue
        if event.removed:
            revises = not (was_deleting and cursor in (event.at, event.at + event.removed))
        else:
            revises = event.at not in (cursor, len(text))
        before = text[max(event.at - _CONTEXT, 0) : event.at]
        gap = None if last is None else event.milliseconds - last
        text, cursor, last = edited(text, event), event.at + len(event.text), event.milliseconds
        was_deleting = bool(event.removed) and not event.text
        yield Edit(event, gap, before, revises, len(text))


def pauses_in(edits: Sequence[Edit], threshold: int) -> list[Pause]:
    return [
        Pause(edit.event.milliseconds - edit.gap, edit.gap, edit.location)
        for edit in edits
        if edit.gap is not None and edit.gap >= threshold
    ]


def bursts_in(edits: Sequence[Edit], threshold: int) -> list[Burst]:
    """Stretches of typing. One that a pause and then a revision follow was ended by the pause."""
    bursts: list[Burst] = []
    typed: list[Event] = []

    def end(cause: EndedBy) -> None:
        if typed:
            start, characters = typed[0].milliseconds, sum(len(each.text) for each in typed)
            bursts.append(Burst(start, typed[-1].milliseconds - start, characters, cause))
            typed.clear()

    for edit in edits:
        if edit.gap is None:
            end(EndedBy.OTHER)
        elif edit.gap >= threshold:
            end(EndedBy.PAUSE)
        elif edit.starts_revision:
            end(EndedBy.REVISION)
        if edit.event.text:
            typed.append(edit.event)
    end(EndedBy.OTHER)
    return bursts


def process_measures(events: Sequence[Event], threshold: int) -> dict[str, float | None]:
    """By their names in the codebook."""
    edits = list(edits_in(events))
    gaps = [edit.gap for edit in edits if edit.gap is not None]
    typed = sum(len(edit.event.text) for edit in edits)
    pauses, bursts = pauses_in(edits, threshold), bursts_in(edits, threshold)
    unbroken = _between_pauses(edits, threshold)
    measures: dict[str, float | None] = {
        "first_key_seconds": edits[0].event.milliseconds / 1000 if edits else None,
        "keystrokes": [event.kind for event in events].count(Kind.DOWN),
        "characters_typed": typed,
        "characters_deleted": sum(edit.event.removed for edit in edits),
        "characters_per_minute": 60_000 * typed / sum(gaps) if sum(gaps) else None,
        "key_interval_ms": median(gaps) if gaps else None,
        "pause_threshold_ms": threshold,
        "pauses": len(pauses),
        "pause_seconds": sum(each.milliseconds for each in pauses) / 1000,
        "bursts": len(unbroken),
        "burst_characters": _mean(unbroken),
        "revisions": sum(edit.starts_revision for edit in edits),
        "product_process_ratio": edits[-1].length / typed if typed else None,
    }
    for location in Location:
        lengths = [each.milliseconds for each in pauses if each.location is location]
        measures[f"pauses_{location}"] = len(lengths)
        measures[f"pause_seconds_{location}"] = sum(lengths) / 1000
    for letter, cause in (("p", EndedBy.PAUSE), ("r", EndedBy.REVISION)):
        own = [each for each in bursts if each.ended_by is cause]
        measures[f"{letter}_bursts"] = len(own)
        measures[f"{letter}_burst_characters"] = _mean([each.characters for each in own])
        measures[f"{letter}_burst_seconds"] = _mean([each.milliseconds / 1000 for each in own])
    return measures


def _between_pauses(edits: Sequence[Edit], threshold: int) -> list[int]:
    """The characters typed in each stretch, with or without revisions in it."""
    counts = [0]
    for edit in edits:
        if edit.gap is None or edit.gap >= threshold:
            counts.append(0)
        counts[-1] += len(edit.event.text)
    return [each for each in counts if each]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
