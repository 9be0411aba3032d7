"""Scoring many texts and remembering: the one loop, for files and studies."""

import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import msgspec

from cnstudio.inference.cores import usable_cores
from cnstudio.progress import Progress
from cnstudio.scoring.jobs import ForecastScoring, ScoreTexts, Scoring
from cnstudio.scoring.scores import MAX_CHARACTERS, Provenance, Scores, Status
from cnstudio.worker.messages import JobCrashedError
from cnstudio.worker.plans import Plan

K = TypeVar("K")
K_contra = TypeVar("K_contra", contravariant=True)

# A core idles for a moment at the end of each group, and a stop loses the group in hand.
_SECONDS_FOR_A_GROUP = 8
_MOST_GROWTH = 8  # from one group to the next
_CHARACTERS_FOR_ANY_TEXT = 50
_TEXTS_FOR_A_FORECAST = 100


class ScoreStore(Protocol[K_contra]):
    """A batch's journal, a study's table of scores, or a dictionary."""

    def __contains__(self, key: K_contra, /) -> bool: ...

    def update(self, scored: Iterable[tuple[K_contra, Scores]], /) -> None: ...


@dataclass(frozen=True)
class Measured:
    """The update for a result that has just been stored."""

    key: Any
    value: object


def score_texts(
    texts: Mapping[K, str], store: ScoreStore[K], scoring: Scoring
) -> Plan[dict[K, JobCrashedError]]:
    """Scores what the store lacks. A text that crashes the worker fails alone, and is returned."""
    wanted = deque(key for key in texts if key not in store)
    if scorable := [texts[key] for key in wanted if len(texts[key]) <= MAX_CHARACTERS]:
        some = scorable[:: len(scorable) // _TEXTS_FOR_A_FORECAST + 1]
        yield ForecastScoring([text[:5000] for text in some], sum(map(len, scorable)), scoring)
    crashes: dict[K, JobCrashedError] = {}
    room, suspects = 0.0, 0
    while wanted:
        group, size = list[K](), 0
        while wanted and (
            not group or (not suspects and (len(group) < usable_cores() or size < room))
        ):
            group.append(key := wanted.popleft())
            size += len(texts[key]) + _CHARACTERS_FOR_ANY_TEXT
        begun = Progress("Scoring", len(texts) - len(wanted) - len(group), len(texts))
        yield begun
        began = time.monotonic()
        try:
            found = yield ScoreTexts([texts[key] for key in group], scoring, begun)
        except JobCrashedError as error:
            if len(group) > 1:
                wanted.extendleft(reversed(group))
                suspects = len(group)
                continue
            found, crashes[group[0]] = [Scores(Status.FAILED)], error
        suspects = max(suspects - 1, 0)
        room = size * min(_SECONDS_FOR_A_GROUP / (time.monotonic() - began + 1e-9), _MOST_GROWTH)
        store.update(scored := list(zip(group, found, strict=True)))
        for key, scores in scored:
            yield Measured(key, scores)
    yield Progress("Scoring", len(texts), len(texts))
    return crashes


def provenance_key(provenance: Provenance) -> str:
    """What scores are stored under. Studies hold it, so a change needs a migration."""
    return msgspec.json.encode(provenance).decode()
