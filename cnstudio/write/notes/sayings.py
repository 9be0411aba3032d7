"""Short sentences that are a saying, though the small language model cannot finish them."""

from collections.abc import Iterator, Sequence

import numpy as np

from cnstudio.scoring.guard.earned_surprise import REPEATABLE_RARITY, stem
from cnstudio.scoring.guard.style import SAYING
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.sentences import Sentence

LENGTHS_OF_A_SAYING = range(3, 13)
_FOR_A_NAT_OF_GAIN, _MOST_GAIN = 0.03, 8  # of the word that its context gives away most
_FOR_A_WORD_OF_THE_STORY = -0.35  # a saying could stand in any story
_LEAST_EVIDENCE = 0.36
_WHY = "This sounds like something often said. What is true of this moment alone?"


def sayings(judged: Judged, sentences: Sequence[Sentence], noted: Sequence[Note]) -> Iterator[Note]:
    words = judged.words
    starts = np.array([start for start, _ in words.spans])
    stems = np.array([*map(stem, words.typed)])
    for sentence in sentences:
        start, end = sentence.start, sentence.end
        if sentence.words not in LENGTHS_OF_A_SAYING or any(n.overlaps(start, end) for n in noted):
            continue
        own = (start <= starts) & (starts < end)
        gain = (words.rarity - words.surprisal)[own][1:].max(initial=0)
        evidence = sentence.style(SAYING) + _FOR_A_NAT_OF_GAIN * min(gain, _MOST_GAIN)
        if set(stems[own & (words.rarity > REPEATABLE_RARITY)]) & set(stems[~own]):
            evidence += _FOR_A_WORD_OF_THE_STORY
        if evidence > _LEAST_EVIDENCE:
            yield Note(Kind.STOCK_PHRASE, start, end, judged.text[start:end], _WHY)
