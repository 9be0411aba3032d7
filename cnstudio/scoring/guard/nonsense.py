"""Which words of a passage read as meaningful English. docs/guard.md explains the signals."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnstudio.metrics import Floats
from cnstudio.metrics.sense import prose_probabilities, ramp
from cnstudio.text.language import is_another_language
from cnstudio.text.lexicon import look_up
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import Span, lexical_spans

Flags = NDArray[np.bool_]

# Evidence is a log-likelihood ratio of prose to word salad. Most of it comes from a word's gain:
# how much likelier its context makes it than its frequency alone, in nats.
_NEUTRAL_GAIN = 0.3
_NEUTRAL_GAIN_PER_NAT_OF_RARITY = 0.1  # even in salad, the topic makes a rare word likelier
_COST_OF_CAPITALS = 1.0
_EVIDENCE_PER_NAT = 0.8
_EVIDENCE_LIMITS = (-1.5, 2.5)
_UNKNOWN_WORD_EVIDENCE = -0.7
_UNKNOWN_NAME_EVIDENCE = -0.2
# After two rare words the model expects a third, so a list of them has gains like prose.
_RARE_SURPRISAL = -math.log(1e-5)
_RARE_RUN_EVIDENCE = -1.5
# The model foresees where a real clause ends.
_NEUTRAL_MARK_SURPRISAL = 2.2
_MARK_EVIDENCE_PER_NAT = 0.5
_MARK_EVIDENCE_LIMITS = (-0.5, 0.75)

_PROSE_PRIOR = 0.8
_SWITCH_BETWEEN_SENTENCES = 0.06
_SWITCH_WITHIN_A_SENTENCE = 0.0003
_CERTAIN = 0.8

_REPEAT_WORDS = 4
_REPEATED_SHARE = (0.75, 0.5)
_COMMON_SURPRISAL = -math.log(10**-4.5)
_COMMON_SHARE = (0.25, 0.45)


class Words(NamedTuple):
    """What the guard finds, for each word of a passage."""

    typed: list[str]
    spans: list[Span]
    opens_sentence: Flags
    is_shouted: Flags
    surprisal: Floats  # in its context
    rarity: Floats  # its surprisal with no context, from its frequency
    marks: NDArray[np.intp]  # the tokens of punctuation that follow it
    mark_surprisal: Floats
    is_word: Flags  # in the lexicon, and in a sentence of English
    is_foreign: Flags
    prose: Floats
    sense: Floats


def judge_words(text: str, token_ends: NDArray[np.int64], surprisals: Floats) -> Words | None:
    """`token_ends` holds the index in `text` of each token's last character."""
    spans = lexical_spans(text)
    if not spans:
        return None
    typed = [text[start:end] for start, end in spans]
    starts, ends = np.array(spans).T
    owners = np.maximum(np.searchsorted(starts, token_ends, side="right") - 1, 0)
    inside = (token_ends >= starts[owners]) & (token_ends < ends[owners])
    in_context, mark_surprisal = (
        np.bincount(owners[part], surprisals[part], len(typed)).astype(float)
        for part in (inside, ~inside)
    )
    marks = np.bincount(owners[~inside], minlength=len(typed))
    rarity, is_word = map(np.array, zip(*map(look_up, typed), strict=True))
    opens, foreign = _sentences(text, starts)
    repeated = _repeated(typed)
    is_name = np.array([word.istitle() or word[0].isdigit() for word in typed])
    shouted = np.array([word[1:] != word[1:].lower() for word in typed])

    neutral = _NEUTRAL_GAIN + _NEUTRAL_GAIN_PER_NAT_OF_RARITY * rarity - _COST_OF_CAPITALS * shouted
    evidence = np.clip(_EVIDENCE_PER_NAT * (rarity - in_context - neutral), *_EVIDENCE_LIMITS)
    evidence[repeated] = 0  # anything is predictable the second time
    unknown = np.where(is_name, _UNKNOWN_NAME_EVIDENCE, _UNKNOWN_WORD_EVIDENCE)
    evidence = np.where(is_word, evidence, unknown)
    rare = (rarity > _RARE_SURPRISAL) & (opens | ~is_name)
    in_run = rare & after(rare) & ~opens
    evidence[in_run] = np.minimum(evidence[in_run], 0) + _RARE_RUN_EVIDENCE
    foreseen = _MARK_EVIDENCE_PER_NAT * (_NEUTRAL_MARK_SURPRISAL - mark_surprisal)
    evidence += np.clip(foreseen, *_MARK_EVIDENCE_LIMITS) * ((marks > 0) & is_word & ~repeated)

    switches = np.where(opens, _SWITCH_BETWEEN_SENTENCES, _SWITCH_WITHIN_A_SENTENCE)
    prose = np.minimum(prose_probabilities(evidence, switches, _PROSE_PRIOR) / _CERTAIN, 1)
    prose[foreign] = 1  # a line of French is no nonsense, though it earns nothing
    varied = ramp(float(repeated.mean()), _REPEATED_SHARE)
    english = ramp(float(np.mean(rarity < _COMMON_SURPRISAL)), _COMMON_SHARE)
    sense = prose * ~foreign * varied * english
    is_word &= ~foreign
    return Words(
        typed,
        spans,
        opens,
        shouted,
        in_context,
        rarity,
        marks,
        mark_surprisal,
        is_word,
        foreign,
        prose,
        sense,
    )


def after(values: NDArray[Any]) -> NDArray[Any]:
    """For each word, the value of the word before it."""
    return np.concatenate([np.zeros_like(values[:1]), values[:-1]])


def _sentences(text: str, word_starts: NDArray[np.int64]) -> tuple[Flags, Flags]:
    """Which words open a sentence, and which stand in a sentence of another language."""
    opens, foreign = np.zeros((2, len(word_starts)), bool)
    for start, end in pairwise([0, *sentence_starts(text), len(text)]):
        first, last = np.searchsorted(word_starts, [start, end])
        if first < last:
            opens[first] = True
            foreign[first:last] = is_another_language(text[start:end])
    return opens, foreign


def _repeated(words: Sequence[str]) -> Flags:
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
