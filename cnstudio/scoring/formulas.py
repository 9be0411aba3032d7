"""From measurements to scores: the same arithmetic for a draft and for a reference text."""

from cnstudio.metrics import Floats, cn, ranks
from cnstudio.reference.space import Placement
from cnstudio.scoring.guard.reading import GUARD_VERSION, Reading
from cnstudio.text.normalise import TEXT_VERSION

# The norms of a corpus from an earlier guard can be derived again from what it has measured.
*EARLIER_GUARDS, METHOD = (f"text {TEXT_VERSION}, guard {n + 1}" for n in range(GUARD_VERSION))
# The norm that `surprise_rank` ranks against.
EARNED_SURPRISAL = "earned_surprisal"
# A few random words can double Δ, so they have to cost far more than their share of the text.
_NONSENSE_POWER = 8


def coherence_scores(placement: Placement) -> dict[str, float]:
    return {**placement._asdict(), "coherence": cn.coherence(*placement)}


def novelty_scores(
    reading: Reading, coherence: float, base: float, ceiling: float, earned_norm: Floats
) -> dict[str, float]:
    surprise = cn.surprise(reading.perplexity, base, ceiling)
    surprise_rank = ranks.smooth_rank(reading.earned_surprisal, earned_norm)
    surprise_rank *= reading.prose_share**_NONSENSE_POWER
    return {
        "perplexity": reading.perplexity,
        "surprise": surprise,
        "cn": cn.coherent_novelty(surprise, coherence),
        "surprise_rank": surprise_rank,
        "sense": reading.sense,
        "guarded_cn": guarded_cn(surprise_rank, coherence, reading.sense),
    }


def guarded_cn(surprise_rank: float, coherence: float, sense: float) -> float:
    return cn.coherent_novelty(surprise_rank, coherence) * sense
