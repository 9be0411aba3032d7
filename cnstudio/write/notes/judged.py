"""What the guard finds in a passage, word by word, for the notes and layers to draw on."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cnstudio.progress import Steps
from cnstudio.scoring.guard.earned_surprise import Choices, judge_choices
from cnstudio.scoring.guard.nonsense import Flags, Words, judge_words
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.text.words import Span
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.usual_words import usual

CONTENT_RARITY = 6.1  # in nats; commoner words are nearly all grammar


@dataclass(frozen=True)
class Judged:
    """A run of its words is a slice."""

    text: str
    words: Words
    choices: Choices

    @cached_property
    def is_name(self) -> Flags:
        is_usual = np.array([word.lower() in usual().rates for word in self.words.typed])
        is_name: Flags = self.choices.is_name & ~(self.words.opens_sentence & is_usual)
        return is_name

    @cached_property
    def is_content(self) -> Flags:
        return self.words.is_word & ~self.is_name & (self.words.rarity > CONTENT_RARITY)

    def span(self, run: slice) -> Span:
        return self.words.spans[run.start][0], self.words.spans[run.stop - 1][1]

    def quote(self, run: slice) -> str:
        return self.text[slice(*self.span(run))]

    def note(self, kind: Kind, run: slice, message: str) -> Note:
        return Note(kind, *self.span(run), self.quote(run), message)

    def sentences(self) -> list[slice]:
        return self._cut_before(np.flatnonzero(self.words.opens_sentence).tolist())

    def clauses(self) -> list[slice]:
        """The runs between marks of punctuation."""
        gaps = (self.text[end:start] for (_, end), (start, _) in pairwise(self.words.spans))
        return self._cut_before([0, *(n for n, gap in enumerate(gaps, 1) if gap not in " -")])

    def _cut_before(self, firsts: list[int]) -> list[slice]:
        return [slice(*each) for each in pairwise([*firsts, len(self.words.spans)])]


def judge(measurer: Measurer, passage: Passage, before: str = "") -> Steps[Judged | None]:
    """None for a passage without words."""
    surprisals = (yield from measurer.predictions(passage)).surprisals
    words = judge_words(passage.text, passage.tokens.last_characters, surprisals)
    return words and Judged(passage.text, words, judge_choices(words, before))
