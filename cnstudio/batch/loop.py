"""Scoring many texts and remembering: the one loop, for files, studies and analyses."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import msgspec

from cnstudio.progress import Progress
from cnstudio.scoring.scores import Provenance, Scores, Status
from cnstudio.worker.messages import JobCrashedError
from cnstudio.worker.plans import Plan

K = TypeVar("K")
K_contra = TypeVar("K_contra", contravariant=True)


class ScoreStore(Protocol[K_contra]):
    """A batch's journal, a study's table of scores, or a dictionary."""

    def __contains__(self, key: K_contra, /) -> bool: ...

    def __setitem__(self, key: K_contra, value: Any, /) -> None: ...


@dataclass(frozen=True)
class Measured:
    """The update for a result that has just been stored."""

    key: Any
    value: object


def score_each(
    keys: Collection[K],
    store: ScoreStore[K],
    score: Callable[[K], Plan[object]],
    activity: str = "Scoring",
) -> Plan[dict[K, JobCrashedError]]:
    """Scores what the store lacks. A text that crashes the worker fails alone, and is returned."""
    wanted = [key for key in keys if key not in store]
    crashes: dict[K, JobCrashedError] = {}
    for done, key in enumerate(wanted, len(keys) - len(wanted)):
        yield Progress(activity, done, len(keys))
        try:
            value = yield from score(key)
        except JobCrashedError as error:
            value, crashes[key] = Scores(Status.FAILED), error
        store[key] = value
        yield Measured(key, value)
    yield Progress(activity, len(keys), len(keys))
    return crashes


def provenance_key(provenance: Provenance) -> str:
    """What scores are stored under. Studies hold it, so a change needs a migration."""
    return msgspec.json.encode(provenance).decode()
