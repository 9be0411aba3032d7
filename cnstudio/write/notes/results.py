"""What explaining gives. Light to import, as it crosses from the worker to the window.

Every `start` and `end` counts code points of the text as it was typed.
"""

from dataclasses import dataclass
from typing import NamedTuple

from cnstudio.progress import Progress
from cnstudio.scoring.scores import SENSELESS, Scores

# The probability under which each opacity applies. Three steps can be told apart; a scale cannot.
_SHADES = ((1e-5, 0.55), (1e-4, 0.32), (1e-3, 0.15))


@dataclass(frozen=True)
class DraftScores:
    scores: Scores
    is_whole: bool  # or else they are those of the passage at the cursor, and the rest is unread
    is_long: bool


class WordMark(NamedTuple):
    start: int
    end: int
    probability: float
    expected: tuple[tuple[str, float], ...]  # other continuations, with their probabilities
    is_word: bool
    has_context: bool  # the first word of a passage has none

    @property
    def opacity(self) -> float:
        """Of its shade. 0 for a word that is expected, or that earns no surprise."""
        if not (self.is_word and self.has_context):
            return 0
        return next((opacity for under, opacity in _SHADES if self.probability < under), 0)


class SentenceMark(NamedTuple):
    start: int
    end: int
    contribution: float  # DSI with the sentence, less DSI without it
    strength: float  # the same, scaled so that the largest among its fellows is ±1


@dataclass(frozen=True)
class Marks:
    words: list[WordMark]
    sentences: list[SentenceMark]
    senseless: list[tuple[int, int]]
    by_passage: bool  # contributions are to a passage's DSI, not the whole text's

    def shades(self) -> list[tuple[int, int, float]]:
        return [(word.start, word.end, word.opacity) for word in self.words if word.opacity]


class Neighbour(NamedTuple):
    title: str
    author: str
    likeness: float


class IdeaPair(NamedTuple):
    first: str
    second: str
    distance: float


@dataclass(frozen=True)
class Reasons:
    neighbours: list[Neighbour]
    topic: str
    pairs: list[IdeaPair]
    by_passage: bool


class Point(NamedTuple):
    """One passage. Its percentiles are None until it is read, or if it cannot be scored."""

    start: int
    end: int
    guarded_cn: float | None
    dsi: float | None
    makes_sense: bool


def headline_percentiles(scores: Scores | None) -> tuple[float | None, float | None, bool]:
    """Those of guarded CN and DSI, and whether it makes sense. Nonsense does well on DSI."""
    makes_sense = not scores or scores.verdict not in SENSELESS
    percentiles = scores.percentiles if scores and makes_sense else {}
    return percentiles.get("guarded_cn"), percentiles.get("dsi"), makes_sense


class Chapter(NamedTuple):
    title: str
    start: int
    end: int
    is_scene: bool
    scores: Scores | None  # None until it is read


@dataclass(frozen=True)
class Outline:
    points: list[Point]
    chapters: list[Chapter]
    progress: Progress
