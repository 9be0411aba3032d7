"""From measurements to scores: the same arithmetic for a draft and for a reference text."""

from cnstudio.corpus.space import Placement
from cnstudio.metrics import Floats, cn, ranks
from cnstudio.scoring.guard import GUARD_VERSION, Reading
from cnstudio.text.normalise import TEXT_VERSION

METHOD = f"text {TEXT_VERSION}, guard {GUARD_VERSION}"
# The norm that `surprise_rank` ranks against.
EARNED_SURPRISAL = "earned_surprisal"


def coherence_scores(placement: Placement) -> dict[str, float]:
    return {**placement._asdict(), "coherence": cn.coherence(*placement)}


def novelty_scores(
    reading: Reading, coherence: float, base: float, ceiling: float, earned_norm: Floats
) -> dict[str, float]:
    surprise = cn.surprise(reading.perplexity, base, ceiling)
    # Stretches of nonsense count as having no surprise at all.
    surprise_rank = ranks.smooth_rank(reading.earned_surprisal, earned_norm) * reading.prose_share
    return {
        "perplexity": reading.perplexity,
        "surprise": surprise,
        "cn": cn.coherent_novelty(surprise, coherence),
        "surprise_rank": surprise_rank,
        "sense": reading.sense,
        "guarded_cn": cn.coherent_novelty(surprise_rank, coherence) * reading.sense,
    }
