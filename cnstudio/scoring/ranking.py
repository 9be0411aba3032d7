"""A text's scores against a corpus, and their percentiles among texts of its length."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.metrics.sense import ramp
from cnstudio.progress import Steps, quietly
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring import formulas
from cnstudio.scoring.guard.reading import Reading
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.scoring.openings import NORM_LENGTHS
from cnstudio.scoring.scores import EARNED_SURPRISE, MIN_WORDS, Provenance
from cnstudio.text.words import count_words

# Past the norms, a text's own percentile gives way by degrees to the mean of its passages'.
_BY_PASSAGE_WORDS = (NORM_LENGTHS[-1], NORM_LENGTHS[-1] + 100)

Measure = Callable[[Sequence[Passage]], Steps[dict[str, float]]]


class Ranking:
    def __init__(self, corpus: ReferenceCorpus, measurer: Measurer, made_with: Provenance) -> None:
        self._corpus = corpus
        self._measurer = measurer
        self._basis = f"{made_with.models} {made_with.corpus} {made_with.method}"

    def dsi(self, passages: Sequence[Passage]) -> Steps[dict[str, float]]:
        (passage,) = passages
        return {"dsi": (yield from self._measurer.dsi(passage.text)) or 0}

    def coherence(self, passages: Sequence[Passage]) -> Steps[dict[str, float]]:
        placement = yield from self._measurer.placement(passages, self._corpus.space)
        return formulas.coherence_scores(placement)

    def novelty(self, passages: Sequence[Passage]) -> Steps[dict[str, float]]:
        (passage,) = passages
        flaws = yield from self._measurer.flaws(passage.text)
        placed = yield from self.coherence(passages)
        reading = yield from self._measurer.reading(passages)
        return self.novelty_of(reading, flaws, placed["coherence"], count_words(passage.text))

    def novelty_of(
        self, reading: Reading, flaws: float, coherence: float, words: int
    ) -> dict[str, float]:
        """Norms from an earlier guard serve the published scores alone."""
        corpus = self._corpus
        constants = corpus.perplexity_base, corpus.perplexity_ceiling
        scores = formulas.published_scores(reading, coherence, *constants)
        if corpus.method == formulas.METHOD and EARNED_SURPRISE in corpus.norms.measures:
            earned = corpus.norms.quantiles(EARNED_SURPRISE, words)
            scores |= formulas.guarded_scores(reading, flaws, earned)
        return scores

    def percentiles(
        self, scores: Mapping[str, float], words: int, passages: Sequence[Passage], measure: Measure
    ) -> Steps[dict[str, float]]:
        """`measure` gives the same scores for a passage as a text of its own."""

        def alone(text: str) -> Steps[Floats]:
            """Its weight, and then its percentiles."""
            if (length := count_words(text)) < MIN_WORDS:
                return np.zeros(1 + len(scores))
            found = yield from quietly(measure([self._measurer.passage(text)]))
            return np.append(length, self._among_equals(found, length))

        percentiles = self._among_equals(scores, words)
        if share := ramp(words, _BY_PASSAGE_WORDS):
            inputs, basis = [(each.text,) for each in passages], " ".join([self._basis, *scores])
            rows = np.array((yield from self._measurer.each(inputs, "Ranking", basis, alone)))
            if total := rows[:, 0].sum():
                percentiles += share * (rows[:, 0] @ rows[:, 1:] / total - percentiles)
        return dict(zip(scores, percentiles.tolist(), strict=True))

    def _among_equals(self, scores: Mapping[str, float], words: int) -> Floats:
        return np.array([self._corpus.norms.percentile(n, words, scores[n]) for n in scores])
