"""From measurements to scores: the same arithmetic for a draft and for a reference text."""

from cnstudio.metrics import Floats, cn, ranks
from cnstudio.reference.space import Placement
from cnstudio.scoring.guard.reading import GUARD_VERSION, Reading
from cnstudio.text.normalise import TEXT_VERSION

# From the first release on. An earlier one's corpora and rating models can still be used.
*EARLIER_METHODS, METHOD = (f"text {TEXT_VERSION}, guard {n}" for n in range(2, GUARD_VERSION + 1))


def coherence_scores(placement: Placement) -> dict[str, float]:
    return {**placement._asdict(), "coherence": cn.coherence(*placement)}


def published_scores(
    reading: Reading, coherence: float, base: float, ceiling: float
) -> dict[str, float]:
    surprise = cn.surprise(reading.perplexity, base, ceiling)
    return {
        "perplexity": reading.perplexity,
        "surprise": surprise,
        "cn": cn.coherent_novelty(surprise, coherence),
    }


def guarded_scores(reading: Reading, flaws: float, earned_norm: Floats) -> dict[str, float]:
    """Sense takes the place of Δ, which follows a text's subject and names, and its cuts."""
    rank = ranks.smooth_rank(reading.earned_surprise(flaws), earned_norm)
    return {"surprise_rank": rank, "guarded_cn": rank * reading.sense}
