"""Rare, long words close together, in a sentence that reads as if a thesaurus had chosen them."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.metrics.sense import ramp
from cnstudio.scoring.guard.style import SWOLLEN
from cnstudio.text.lexicon import look_up
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.sentences import Sentence
from cnstudio.write.notes.usual_words import usual

_RARITY = (10.5, 13)  # in nats, for a word of seven letters
_FOR_A_LETTER, _MOST_LETTERS = 0.4, 12
_ENDING, _FOR_AN_ENDING = re.compile(r"(?<=....)(?:ing|ed|s)$"), 1.5
_SURPRISAL = (6.5, 12)  # a word that its subject calls for is no ornament
_LEAST_WEIGHT = 0.2
_WIDEST_GAP = 10
_WEIGHT_OF_BERT, _MOST_COUNTED, _LEAST_EVIDENCE = 9, 5, 1.45


def overwritten_runs(judged: Judged, sentences: Sequence[Sentence]) -> Iterator[Note]:
    for places, evidence in piles(judged, sentences):
        if evidence > _LEAST_EVIDENCE:
            one, two, *_ = sorted((judged.words.typed[n] for n in places), key=len, reverse=True)
            why = f"Rare words are piled up. Would plainer ones do for “{one}” and “{two}”?"
            yield judged.note(Kind.OVERWRITTEN, slice(places[0], places[-1] + 1), why)


def piles(judged: Judged, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], float]]:
    """The places of their rare words, and the evidence that they are ornament."""
    weights = _weights(judged)
    starts = np.array([start for start, _ in judged.words.spans])
    for sentence in sentences:
        rare = (weights > _LEAST_WEIGHT) & (sentence.start <= starts) & (starts < sentence.end)
        places = np.flatnonzero(rare)
        for pile in np.split(places, np.flatnonzero(np.diff(places) > _WIDEST_GAP) + 1):
            if len(pile) > 1:
                counted = min(weights[pile].sum(), _MOST_COUNTED)
                yield pile.tolist(), counted + _WEIGHT_OF_BERT * sentence.style(SWOLLEN)


def _weights(judged: Judged) -> Floats:
    words = judged.words
    letters = np.minimum([*map(len, words.typed)], _MOST_LETTERS)
    rarity = np.array([_rarity(word.lower()) for word in words.typed]) + _FOR_A_LETTER * (
        letters - 7
    )
    is_chosen = words.is_word & (judged.choices.counted > 0) & ["'" not in w for w in words.typed]
    weights: Floats = is_chosen * ramp(rarity, _RARITY) * ramp(words.surprisal, _SURPRISAL)
    return weights


def _rarity(word: str) -> float:
    """The least of that in English, that in stories, and that of its stem: "needing" is plain."""
    in_stories = -math.log(usual().rates.get(word, 1e-6) / 1e6)
    stem = look_up(_ENDING.sub("", word)).surprisal + _FOR_AN_ENDING
    return min(look_up(word).surprisal, in_stories, stem)
