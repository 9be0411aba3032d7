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
from cnstudio.scoring.guard.adjusted_surprisal import earned_surprisal
from cnstudio.scoring.guard.nonsense import judge_words

# Raise it with any change here, or in judging.py, earning.py, lexicon.py or language.py. Then
# derive the starter corpora's norms again, and fit the rating model again.
GUARD_VERSION = 2

# In word salad a few words fall into order by chance, and they must earn nothing.
_SENSIBLE_SHARE = (0.3, 0.5)


class Tally(NamedTuple):
    """A passage's sums, which add up over a text."""

    tokens: float
    surprisal: float
    earned_surprisal: float = 0
    earning_words: float = 0
    words: float = 0
    prose_words: float = 0
    sensible_words: float = 0


@dataclass(frozen=True)
class Reading:
    perplexity: float
    earned_surprisal: float  # a mean over the words
    prose_share: float
    sense: float
    total: Tally


def combine_tallies(tallies: Sequence[Floats]) -> Reading:
    total = Tally(*map(float, np.sum(tallies, axis=0)))
    sensible_share = total.sensible_words / total.words
    return Reading(
        perplexity=cn.perplexity(total.surprisal, total.tokens),
        earned_surprisal=total.earned_surprisal / max(total.earning_words, 1),
        prose_share=total.prose_words / total.words,
        sense=sensible_share * ramp(sensible_share, *_SENSIBLE_SHARE),
        total=total,
    )


def tally_passage(text: str, token_ends: NDArray[np.int64], surprisals: Floats) -> Floats:
    surprisals = surprisals.astype(np.float64)
    words = judge_words(text, token_ends, surprisals)
    if words is None:
        return np.array(Tally(len(surprisals), surprisals.sum()))
    tally = Tally(
        len(surprisals),
        surprisals.sum(),
        *earned_surprisal(words),
        words=len(words.spans),
        prose_words=words.prose.sum(),
        sensible_words=words.sense.sum(),
    )
    return np.array(tally)
