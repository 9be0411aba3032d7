"""The guard: how much of a text makes sense, and how much of its surprise it has earned.

docs/guard.md explains the signals, and says what the constants were set on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnstudio.metrics import Floats, cn
from cnstudio.metrics.sense import ramp
from cnstudio.scoring.guard.earned_surprise import judge_choices
from cnstudio.scoring.guard.nonsense import Words, judge_words

# Raise it with any change in this package, flaws.json, or what it uses of `text`. Then derive the
# starter corpora's norms again, as CONTRIBUTING.md says.
GUARD_VERSION = 5

# In nats. With less, mistakes would often pay; with more, they would cost honest writers too much.
_COST_OF_FLAWS = 22

# In word salad a few words fall into order by chance, and they must earn nothing.
_SENSIBLE_SHARE = (0.3, 0.5)
# Stored rating models were fitted to surprisal within these bounds, in nats for a word.
_LEAST_GAIN, _MOST_FOR_A_WORD, _MOST_FOR_MARKS = 2, 10, 0.5


class Tally(NamedTuple):
    """A passage's sums, which add up over a text."""

    tokens: float
    surprisal: float
    bounded_surprisal: float = 0
    earned: float = 0
    counted_words: float = 0
    rare_words: float = 0
    words: float = 0
    sensible_words: float = 0


@dataclass(frozen=True)
class Reading:
    perplexity: float
    earned_by_words: float  # their mean
    rare_share: float
    sense: float
    total: Tally

    def earned_surprise(self, flaws: float) -> float:
        """`flaws` is what BERT sees wrong in the text, much of which the language model misses."""
        return self.earned_by_words - _COST_OF_FLAWS * flaws


def combine_tallies(tallies: Sequence[Floats]) -> Reading:
    total = Tally(*map(float, np.sum(tallies, axis=0)))
    sensible_share = total.sensible_words / total.words
    return Reading(
        perplexity=cn.perplexity(total.surprisal, total.tokens),
        earned_by_words=total.earned / max(total.counted_words, 1),
        rare_share=total.rare_words / max(total.counted_words, 1),
        sense=sensible_share * float(ramp(sensible_share, _SENSIBLE_SHARE)),
        total=total,
    )


def tally_passage(
    text: str, token_ends: NDArray[np.int64], surprisals: Floats, passage_before: str
) -> Floats:
    surprisals = surprisals.astype(np.float64)
    words = judge_words(text, token_ends, surprisals)
    if words is None:
        return np.array(Tally(len(surprisals), surprisals.sum()))
    choices = judge_choices(words, passage_before)
    tally = Tally(
        len(surprisals),
        surprisals.sum(),
        _bounded_surprisal(words),
        earned=choices.earned.sum(),
        counted_words=choices.counted.sum(),
        rare_words=choices.very_rare.sum(),
        words=len(words.spans),
        sensible_words=words.sense.sum(),
    )
    return np.array(tally)


def _bounded_surprisal(words: Words) -> float:
    """What the predicted rating takes from the language model. A slip adds little to it."""
    weights = words.prose * words.is_word
    bounded = np.minimum(words.surprisal, np.minimum(words.rarity - _LEAST_GAIN, _MOST_FOR_A_WORD))
    marks = min(weights @ words.mark_surprisal, _MOST_FOR_MARKS * weights.sum())
    return float(weights @ bounded + marks)
