"""Rare, long words close together, in prose that reads as if a thesaurus had chosen them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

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
_LEAST_WEIGHT, _WEIGHT_WORTH_MARKING = 0.08, 0.2
_WIDEST_GAP = 20
_WEIGHT_OF_BERT, _MOST_COUNTED = 20, 5
_PLAIN_SENTENCE = -0.15  # which is not noted for its neighbour's fault
_LEAST_EVIDENCE, _LEAST_IF_SCATTERED = 1.8, 3  # with no two of them in one sentence


def overwritten_runs(judged: Judged, sentences: Sequence[Sentence]) -> Iterator[Note]:
    """One rare word is never enough, since it is so often the exact one."""
    if not sentences:
        return
    weights = _weights(judged)
    alone = np.array([sentence.style(SWOLLEN) for sentence in sentences])
    swollen = alone + np.average(alone, weights=[sentence.words for sentence in sentences])
    starts = [start for start, _ in judged.words.spans]
    owners = np.searchsorted([sentence.start for sentence in sentences], starts, "right") - 1
    for pile in _piles(judged, np.flatnonzero(weights > _LEAST_WEIGHT).tolist()):
        counted = min(weights[pile].sum(), _MOST_COUNTED)
        evidence = counted + _WEIGHT_OF_BERT * swollen[owners[pile]].mean()
        rare = [place for place in pile if weights[place] > _WEIGHT_WORTH_MARKING]
        rare = [place for place in rare if alone[owners[place]] > _PLAIN_SENTENCE]
        runs = [run for _, own in groupby(rare, owners.__getitem__) if len(run := list(own)) > 1]
        if evidence > _LEAST_EVIDENCE:
            for run in runs:
                yield _note(judged, slice(run[0], run[-1] + 1), run, weights)
        if evidence > _LEAST_IF_SCATTERED and not runs:
            rarest = max(pile, key=weights.__getitem__)
            yield _note(judged, slice(rarest, rarest + 1), pile, weights)


def _note(judged: Judged, marked: slice, places: Sequence[int], weights: Floats) -> Note:
    one, two = (judged.words.typed[n] for n in sorted(sorted(places, key=weights.__getitem__)[-2:]))
    why = f"Rare words come close together. Would plainer ones do for “{one}” and “{two}”?"
    return judged.note(Kind.OVERWRITTEN, marked, why)


def _piles(judged: Judged, places: Sequence[int]) -> list[list[int]]:
    piles: list[list[int]] = []
    for place in places:
        last = piles[-1][-1] if piles else -_WIDEST_GAP - 1
        if place - last > _WIDEST_GAP or "\n" in judged.quote(slice(last, place + 1)):
            piles.append([])
        piles[-1].append(place)
    return [pile for pile in piles if len(pile) > 1]


def _weights(judged: Judged) -> Floats:
    words = judged.words
    letters = np.minimum([*map(len, words.typed)], _MOST_LETTERS)
    rarity = np.array([_rarity(word.lower()) for word in words.typed])
    rarity += _FOR_A_LETTER * (letters - 7)
    is_chosen = words.is_word & (judged.choices.counted > 0) & ["'" not in w for w in words.typed]
    weights: Floats = is_chosen * ramp(rarity, _RARITY) * ramp(words.surprisal, _SURPRISAL)
    return weights


def _rarity(word: str) -> float:
    """The least of that in English, that in stories, and that of its stem: "needing" is plain."""
    in_stories = -math.log(usual().rates.get(word, 1e-6) / 1e6)
    stem = look_up(_ENDING.sub("", word)).surprisal + _FOR_AN_ENDING
    in_full = look_up(re.sub("in$", "ing", word)).surprisal  # "huntin'"
    return min(look_up(word).surprisal, in_stories, stem, in_full)
