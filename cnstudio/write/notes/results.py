"""What explaining gives. Light to import, as it crosses from the worker to the window.

Every `start` and `end` counts code points of the text as it was typed.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

from cnstudio.progress import Progress
from cnstudio.scoring.scores import SENSELESS, Scores

# The probability under which each opacity applies. Three steps can be told apart; a scale cannot.
_SHADES = ((1e-5, 0.55), (1e-4, 0.32), (1e-3, 0.15))
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class DraftScores:
    scores: Scores
    is_whole: bool  # or else they are those of the passage at the cursor, and the rest is unread
    is_long: bool


class Kind(StrEnum):
    STOCK_PHRASE = "stock_phrase"
    WORN_SENTENCE = "worn_sentence"
    OVERWRITTEN = "overwritten"
    ECHO = "echo"
    FRESH = "fresh"


FAULTS = (Kind.STOCK_PHRASE, Kind.WORN_SENTENCE, Kind.OVERWRITTEN)


class Note(NamedTuple):
    kind: Kind
    start: int
    end: int
    text: str
    message: str

    @property
    def key(self) -> str:
        """What a dismissal holds to, wherever the words move and whatever their punctuation."""
        return " ".join([self.kind, *_WORD.findall(self.text.casefold())])

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def in_text_order(notes: list[Note]) -> list[Note]:
    """Of two that start together, the longer comes first."""
    return sorted(notes, key=lambda note: (note.start, -note.end))


class WordMark(NamedTuple):
    start: int
    end: int
    probability: float
    expected: tuple[tuple[str, float], ...]  # other continuations, with their probabilities
    earns: bool  # which a name, a repeat, a mistake and a showy word do not
    has_context: bool  # the first word of a passage has none

    @property
    def opacity(self) -> float:
        """Of its shade. 0 for a word that is expected, or that earns no surprise."""
        if not (self.earns and self.has_context):
            return 0
        return next((opacity for under, opacity in _SHADES if self.probability < under), 0)


class SentenceMark(NamedTuple):
    start: int
    end: int
    strength: float  # how far it widens DSI, from 0 to 1 for the one that does so most


_Mark = TypeVar("_Mark", WordMark, SentenceMark)


@dataclass(frozen=True)
class Marks:
    words: list[WordMark]
    sentences: list[SentenceMark]  # only those that widen it
    senseless: list[tuple[int, int]]
    by_passage: bool  # it is a passage's DSI, not the whole text's

    def shades(self) -> list[tuple[int, int, float]]:
        return [(word.start, word.end, word.opacity) for word in self.words if word.opacity]

    def after(self, edited: "EditedSentence", growth: int) -> "Marks":
        """Those that were made before the text grew, inside that sentence, by so much."""

        def outside(marks: list[_Mark]) -> list[_Mark]:
            later = (each for each in marks if each.start + growth >= edited.end)
            moved = [m._replace(start=m.start + growth, end=m.end + growth) for m in later]
            return [each for each in marks if each.end <= edited.start] + moved

        senseless = outside([SentenceMark(*span, 0) for span in self.senseless])
        return Marks(
            outside(self.words) + edited.marks.words,
            outside(self.sentences) + edited.marks.sentences,
            [each[:2] for each in senseless] + edited.marks.senseless,
            self.by_passage,
        )


@dataclass(frozen=True)
class EditedSentence:
    """Its own marks and faults, which are known before the rest of its passage has been read."""

    start: int
    end: int
    marks: Marks
    notes: list[Note]


class Quote(NamedTuple):
    start: int
    text: str


@dataclass(frozen=True)
class Reasons:
    """A sentence is None where there are too few to choose among."""

    freshest: Quote | None
    most_expected: Quote | None
    furthest_reaching: Quote | None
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
