"""How likely a synonym is to keep the meaning of one sentence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.inference import llama
from cnstudio.inference.encoders import EncodedPart, WordEncoder
from cnstudio.inference.endings import ending_surprisals
from cnstudio.inference.loaded import Models
from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Steps
from cnstudio.text.lexicon import english_frequency
from cnstudio.write.other_words.place import Place
from cnstudio.write.other_words.thesaurus import Synonym

# These bound the work, which must be done in a second.
_EMBEDDED, _TRIED = 40, 8
_TOKENS_BEFORE, _TOKENS_AFTER = 24, 6
_WORDS_AROUND = 7
_LEAST_LIKENESS = 0.35


class Evidence(NamedTuple):
    own_share: float  # ln of the synonym's
    other_share: float
    is_near: float
    frequency: float  # ln of it, since the commonest words fit anywhere and say less
    likeness: float  # the cosine of the two words alone
    likeness_here: float  # and in this sentence, to BERT
    word_gain: float  # how much likelier than the original the language model finds it, in nats
    after_gain: float  # the same for the words that follow, which shows up a wrong construction


# A logistic regression, from `python -m tests.benchmarks.fit_synonyms`.
_WEIGHTS = Evidence(0.24, 0.19, 0.32, -0.19, 0.72, 7.61, 0.29, 0.45)
_INTERCEPT = -4.64


def chance_of_fitting(evidence: Evidence) -> float:
    return 1 / (1 + math.exp(-_INTERCEPT - np.dot(_WEIGHTS, evidence)))


def gather_evidence(
    models: Models, place: Place, synonyms: Sequence[Synonym]
) -> Steps[dict[Synonym, Evidence]]:
    """For the few that are worth trying in the sentence."""
    likeness = yield from _shortlist(models, place.word.lower(), synonyms)
    if not likeness:
        return {}
    words = [place.word, *(place.cased(each.word) for each in likeness)]
    surprisals = yield from _surprisals(models.language, place, words)
    vectors = yield from _vectors_here(models.word_encoder, place, words)
    return {
        each: Evidence(
            math.log(each.own_share),
            math.log(each.other_share),
            each.is_near,
            math.log(english_frequency(each.word)),
            likeness[each],
            float(vectors[0] @ vector),
            *map(float, np.minimum(surprisals[0] - own, 1)),
        )
        for each, vector, own in zip(likeness, vectors[1:], surprisals[1:], strict=True)
    }


def _shortlist(
    models: Models, word: str, synonyms: Sequence[Synonym]
) -> Steps[dict[Synonym, float]]:
    usual = sorted(synonyms, key=lambda each: -each.own_share * each.other_share)[:_EMBEDDED]
    vectors = yield from models.passage_encoder.embed_words([word, *(s.word for s in usual)])
    likeness = dict(zip(usual, map(float, vectors[1:] @ vectors[0]), strict=True))

    def promise(each: Synonym) -> float:
        return 8 * likeness[each] + math.log(each.own_share * each.other_share) / 2 - each.is_near

    alike = [each for each in usual if likeness[each] >= _LEAST_LIKENESS]
    return {each: likeness[each] for each in sorted(alike, key=promise, reverse=True)[:_TRIED]}


def _surprisals(model: llama.Model, place: Place, words: Sequence[str]) -> Steps[Floats]:
    """A row for each word: its own surprisal, and that of what follows it."""
    before = place.before.rstrip(" ")  # a space belongs to the token after it
    space, after = place.before[len(before) :], model.tokenise(place.after)[:_TOKENS_AFTER]
    own = [model.tokenise(space + place.filled(word)) for word in words]
    opening = model.tokenise(before)[-_TOKENS_BEFORE:]
    found = yield from ending_surprisals(model, opening, [each + after for each in own])
    pairs = zip(found, map(len, own), strict=True)
    return np.array([(each[:count].sum(), each[count:].sum()) for each, count in pairs])


def _vectors_here(encoder: WordEncoder, place: Place, words: Sequence[str]) -> Steps[Floats]:
    before = " ".join(place.before.split(" ")[-_WORDS_AROUND:])
    after = " ".join(place.after.split(" ")[:_WORDS_AROUND])
    first = encoder.count_pieces(f"{before} {place.article}")
    vectors: dict[int, Floats] = {}

    def keep(part: EncodedPart) -> None:
        last_state = part.vectors[len(part.vectors) // 2 :]
        count = encoder.count_pieces(words[part.sentence])
        vectors.setdefault(part.sentence, last_state[first : first + count].mean(axis=0))

    yield from encoder.encode([before + place.filled(word) + after for word in words], keep)
    return unit_rows(np.array([vectors[number] for number in range(len(words))]))
