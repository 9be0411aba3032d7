"""What is found. Light to import, as it crosses from the worker to the window."""

from dataclasses import dataclass
from typing import NamedTuple

from cnstudio.scoring.scores import Scores


class Alternative(NamedTuple):
    word: str
    probability: float
    scores: Scores


@dataclass(frozen=True)
class Alternatives:
    start: int
    end: int
    original: Alternative
    others: list[Alternative]
    by_passage: bool
