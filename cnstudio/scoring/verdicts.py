"""The one word for a text."""

from collections.abc import Mapping

from cnstudio.reference.norms import Norms
from cnstudio.scoring.guard.reading import Reading
from cnstudio.scoring.scores import RARE_SHARE, Verdict

SENSE_NEEDED = 0.5
_MEDIAN = 50
_OFF_CORPUS_PERCENTILE = 0.1
# Against the corpus, since a field's own terms are rare words too.
_PILED_UP_PERCENTILE, _PILED_UP_SHARE, _PILED_UP_WORDS = 98, 0.1, 4


def verdict(
    reading: Reading, words: int, percentiles: Mapping[str, float], norms: Norms
) -> Verdict | None:
    """Prose gets none from a corpus that lacks today's norms."""
    if reading.sense < SENSE_NEEDED:
        return Verdict.NOISE if percentiles["perplexity"] >= _MEDIAN else Verdict.DEGRADED
    if "surprise_rank" not in percentiles:
        return None
    if (
        reading.total.rare_words >= _PILED_UP_WORDS
        and reading.rare_share >= _PILED_UP_SHARE
        and norms.percentile(RARE_SHARE, words, reading.rare_share) >= _PILED_UP_PERCENTILE
    ):
        return Verdict.OVERWRITTEN
    if percentiles["coherence"] < _OFF_CORPUS_PERCENTILE:
        return Verdict.OFF_CORPUS
    return Verdict.CREATIVE if percentiles["surprise_rank"] >= _MEDIAN else Verdict.CONVENTIONAL
