"""What browsing a corpus gives. Light to import, as it crosses from the worker to the window."""

from dataclasses import dataclass
from typing import NamedTuple

from cnstudio.metrics import Floats


@dataclass(frozen=True)
class Topic:
    keywords: str
    share: float
    typical: list[str]  # titles
    centre: tuple[float, float]
    points: Floats  # some of its passages, on the map
    titles: list[str]  # of those


class Period(NamedTuple):
    period: str
    documents: int
    guarded_cn: float | None  # the same for every period, since it owes nothing to Δ
    cn: float
    retention: float
    alignment: float
    generativity: float
    coherence: float
