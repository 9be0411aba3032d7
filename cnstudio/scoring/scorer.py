"""The one scoring path: a score depends on the text, the models and the corpus alone."""

import copy
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import SCORING_ROLES, Role
from cnstudio.inference.loaded import Models
from cnstudio.progress import Progress
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.formulas import EARNED_SURPRISAL, METHOD, coherence_scores, novelty_scores
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, read_model
from cnstudio.scoring.predicted_rating.model import Features, RatingModel
from cnstudio.scoring.predicted_rating.rater import Rater
from cnstudio.scoring.scores import (
    MAX_CHARACTERS,
    MIN_DSI_WORDS,
    MIN_WORDS,
    RANKED,
    Provenance,
    Scores,
    Status,
    Verdict,
)
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.language import is_another_language
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

SENSE_NEEDED = 0.5
_MEDIAN = 50
_OFF_CORPUS_PERCENTILE = 1


class Scorer:
    def __init__(self, models: Models, corpus: ReferenceCorpus | None, cache: Cache) -> None:
        """Without a corpus it gives DSI alone, and needs no other model."""
        roles = list(SCORING_ROLES) if corpus else [Role.DSI]
        for role in roles:
            models.folder(role)
        if corpus:
            corpus.check_measured_with(models.identities, METHOD)
        self._corpus = corpus
        self._rater = Rater(read_model(STARTER_RATING), corpus) if corpus else None
        self.measurer = Measurer(models, cache)
        self.provenance = Provenance(
            " ".join(map(models.as_run, roles)),
            corpus.identity if corpus else "",
            METHOD,
        )

    def for_typing(self) -> Self:
        copied = copy.copy(self)
        copied.measurer = self.measurer.for_typing()
        return copied

    def rating_with(self, model: RatingModel) -> Self:
        """A copy that predicts ratings with a lab's own model."""
        if self._corpus is None:
            raise UserError("A rating model needs more than DSI, so choose a corpus too.")
        size = self._corpus.contents.vectors.shape[1]
        misfits = model.answers and model.answers.vectors.shape[1] != size
        if misfits or model.models != self._corpus.models:
            raise UserError(
                f"The rating model {model.name} was fitted with other models than those of the "
                f"corpus '{self._corpus.name}'."
            )
        copied = copy.copy(self)
        copied._rater = Rater(model, self._corpus)
        return copied

    def score_together(self, texts: Sequence[str]) -> Generator[object, None, list[Scores]]:
        """BERT runs faster on full packs, which a short text's own sentences do not make."""
        if len(texts) > 1:
            sentences = [each for text in texts for each in dsi_sentences(normalise(text).text)]
            yield from self.measurer.dsi_tallies(sentences)
        scored = []
        for text in texts:
            scored.append((yield from self.steps(text)))
        return scored

    def steps(self, typed: str) -> Generator[Scores | Progress | None, None, Scores]:
        """Yields between chunks of work, with partial scores as they come: DSI, then Δ."""
        if len(typed) > MAX_CHARACTERS:
            return Scores(Status.TOO_LONG)
        return (yield from self.steps_of_normalised(normalise(typed).text))

    def steps_of_normalised(self, text: str) -> Generator[Scores | Progress | None, None, Scores]:
        words = count_words(text)
        if not words:
            return Scores(Status.NO_WORDS if text else Status.EMPTY, words)
        if is_another_language(text):
            return Scores(Status.NOT_ENGLISH, words)
        dsi = (yield from self.measurer.dsi(text)) if words >= MIN_DSI_WORDS else None
        scores = Scores(Status.PARTIAL, words, provenance=self.provenance)
        corpus = self._corpus
        if dsi is None or (corpus and words < MIN_WORDS):
            return replace(scores, status=Status.TOO_SHORT, dsi=dsi)
        if corpus is None or self._rater is None:
            return replace(scores, status=Status.OK, dsi=dsi)

        def adding(known: Scores, new: Mapping[str, Any]) -> Scores:
            percentiles = {
                name: corpus.norms.percentile(name, words, value)
                for name, value in new.items()
                if name in RANKED
            }
            return replace(known, **new, percentiles=known.percentiles | percentiles)

        yield (scores := adding(scores, {"dsi": dsi}))

        passages = self.measurer.passages(text)
        placed = coherence_scores((yield from self.measurer.placement(passages, corpus.space)))
        yield (scores := adding(scores, placed))

        reading = yield from self.measurer.reading(passages)
        novelty = novelty_scores(
            reading,
            placed["coherence"],
            corpus.perplexity_base,
            corpus.perplexity_ceiling,
            corpus.norms.quantiles(EARNED_SURPRISAL, words),
        )
        rating = self._rater.rate(Features(text, words, dsi, reading), self.measurer)
        scores = adding(scores, novelty | rating)
        return replace(scores, status=Status.OK, verdict=verdict(reading.sense, scores.percentiles))


def verdict(sense: float, percentiles: Mapping[str, float]) -> Verdict:
    if sense < SENSE_NEEDED:
        return Verdict.NOISE if percentiles["perplexity"] >= _MEDIAN else Verdict.DEGRADED
    if percentiles["coherence"] < _OFF_CORPUS_PERCENTILE:
        return Verdict.OFF_CORPUS
    return Verdict.CREATIVE if percentiles["guarded_cn"] >= _MEDIAN else Verdict.CONVENTIONAL
