"""The guard: how much of a text makes sense, and how much of its surprise it has earned.

docs/scores.md explains the signals, and docs/measurements.md says what the constants were set on.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnstudio.metrics import Floats, cn
from cnstudio.metrics.sense import prose_probabilities, ramp
from cnstudio.text.lexicon import look_up
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import Span, lexical_spans

# Raise it with any change here or in lexicon.py, and derive the starter corpora's norms again.
GUARD_VERSION = 1

# A word's gain is how much likelier its context makes it than its frequency alone, in nats.
_GAIN_LIMITS = (-4.0, 5.0)
_NEUTRAL_GAIN = 0.5
_EVIDENCE_PER_NAT = 0.5
_UNKNOWN_WORD_EVIDENCE = -0.7
_UNKNOWN_NAME_EVIDENCE = -0.2
_PROSE_PRIOR = 0.8
_SWITCH_BETWEEN_SENTENCES = 0.01
_SWITCH_WITHIN_A_SENTENCE = 0.001
_CERTAIN = 0.8

_REPEAT_WORDS = 4
_REPEATED_SHARE = (0.75, 0.5)
_COMMON_SURPRISAL = -math.log(10**-4.5)
_COMMON_SHARE = (0.25, 0.45)
# In word salad a few words fall into order by chance, and they must earn nothing.
_SENSIBLE_SHARE = (0.3, 0.5)


class Words(NamedTuple):
    """What the guard finds, for each word of a passage."""

    spans: list[Span]
    owners: NDArray[np.intp]  # for each token, its word
    surprisal: Floats
    is_word: NDArray[np.bool_]
    prose: Floats
    sense: Floats


class Tally(NamedTuple):
    """A passage's sums, which add up over a text."""

    tokens: float
    surprisal: float
    earning_tokens: float
    earned_surprisal: float
    words: float
    prose_words: float
    sensible_words: float


@dataclass(frozen=True)
class Reading:
    perplexity: float
    earned_surprisal: float  # a mean over the tokens of real words in prose
    prose_share: float
    sense: float


def combine_tallies(tallies: Sequence[Floats]) -> Reading:
    total = Tally(*map(float, np.sum(tallies, axis=0)))
    sensible_share = total.sensible_words / total.words
    return Reading(
        perplexity=cn.perplexity(total.surprisal, total.tokens),
        earned_surprisal=total.earned_surprisal / total.earning_tokens
        if total.earning_tokens
        else 0,
        prose_share=total.prose_words / total.words,
        sense=sensible_share * ramp(sensible_share, *_SENSIBLE_SHARE),
    )


def tally_passage(text: str, token_ends: NDArray[np.int64], surprisals: Floats) -> Floats:
    surprisals = surprisals.astype(np.float64)
    words = judge_words(text, token_ends, surprisals)
    if words is None:
        return np.array(Tally(len(surprisals), surprisals.sum(), 0, 0, 0, 0, 0))
    earning = (words.prose * words.is_word)[words.owners]
    tally = Tally(
        tokens=len(surprisals),
        surprisal=surprisals.sum(),
        earning_tokens=earning.sum(),
        earned_surprisal=float(earning @ surprisals),
        words=len(words.spans),
        prose_words=words.prose.sum(),
        sensible_words=words.sense.sum(),
    )
    return np.array(tally)


def judge_words(text: str, token_ends: NDArray[np.int64], surprisals: Floats) -> Words | None:
    """`token_ends` holds the index in `text` of each token's last character."""
    spans = lexical_spans(text)
    if not spans:
        return None
    words = [text[start:end] for start, end in spans]
    starts, ends = np.array(spans).T
    # Punctuation goes with the word before it, though it is no part of that word's gain.
    owners = np.maximum(np.searchsorted(starts, token_ends, side="right") - 1, 0)
    inside = (token_ends >= starts[owners]) & (token_ends < ends[owners])
    in_context = np.bincount(owners[inside], surprisals[inside], minlength=len(words))
    alone, is_word = map(np.array, zip(*map(look_up, words), strict=True))
    repeated = _repeated(words)

    evidence = _EVIDENCE_PER_NAT * (np.clip(alone - in_context, *_GAIN_LIMITS) - _NEUTRAL_GAIN)
    evidence[repeated] = 0  # anything is predictable the second time
    for index in np.flatnonzero(~is_word):
        is_name = words[index].istitle() or words[index][0].isdigit()
        evidence[index] = _UNKNOWN_NAME_EVIDENCE if is_name else _UNKNOWN_WORD_EVIDENCE
    switches = np.full(len(words) + 1, _SWITCH_WITHIN_A_SENTENCE)
    switches[np.searchsorted(starts, sentence_starts(text))] = _SWITCH_BETWEEN_SENTENCES
    prose = np.minimum(prose_probabilities(evidence, switches, _PROSE_PRIOR) / _CERTAIN, 1)

    varied = ramp(float(repeated.mean()), *_REPEATED_SHARE)
    english = ramp(float(np.mean(alone < _COMMON_SURPRISAL)), *_COMMON_SHARE)
    return Words(spans, owners, in_context.astype(float), is_word, prose, prose * varied * english)


def _repeated(words: Sequence[str]) -> NDArray[np.bool_]:
    """Which words lie in a run that the passage has already had."""
    folded = [word.casefold() for word in words]
    repeated = np.zeros(len(words), bool)
    seen = set()
    for start in range(len(words) - _REPEAT_WORDS + 1):
        run = tuple(folded[start : start + _REPEAT_WORDS])
        if run in seen:
            repeated[start : start + _REPEAT_WORDS] = True
        seen.add(run)
    return repeated
