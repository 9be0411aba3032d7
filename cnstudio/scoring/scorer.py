"""The one scoring path: a score depends on the text, the models and the corpus alone."""

import copy
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, Self

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import SCORING_ROLES, Role
from cnstudio.inference.loaded import Models
from cnstudio.inference.side_by_side import counting, side_by_side
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.formulas import EARLIER_METHODS, METHOD
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.scoring.predicted_rating.features import Features
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, RatingModel, read_model
from cnstudio.scoring.predicted_rating.rater import Rater
from cnstudio.scoring.ranking import Measure, Ranking
from cnstudio.scoring.scores import (
    MAX_CHARACTERS,
    MIN_DSI_WORDS,
    MIN_WORDS,
    Provenance,
    Scores,
    Status,
    Unrated,
)
from cnstudio.scoring.unscorable import why_unscorable
from cnstudio.scoring.verdicts import verdict
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words


class Scorer:
    def __init__(self, models: Models, corpus: ReferenceCorpus | None, cache: Cache) -> None:
        """Without a corpus it gives DSI alone, and needs no other model."""
        roles = list(SCORING_ROLES) if corpus else [Role.DSI]
        for role in roles:
            models.folder(role)
        if corpus:
            corpus.check_measured_with(models.identities, [METHOD, *EARLIER_METHODS])
        self._corpus = corpus
        self._rater = Rater(read_model(STARTER_RATING), corpus) if corpus else None
        self.measurer = Measurer(models, cache)
        self.provenance = Provenance(
            " ".join(map(models.as_run, roles)),
            corpus.identity if corpus else "",
            METHOD,
        )

    def require_guard(self, purpose: str) -> None:
        if self._corpus and self.measurer.models.is_masked:
            raise UserError(
                f"The corpus '{self._corpus.name}' was measured with a masked model, which is for "
                f"scoring files. Choose another corpus for {purpose}."
            )

    def afresh(self) -> Self:
        """A copy that remembers nothing, since a shared sentence can move a score's last digit."""
        copied = copy.copy(self)
        copied.measurer = Measurer(self.measurer.models, Cache())
        return copied

    def for_typing(self) -> Self:
        self.require_guard("writing")
        copied = copy.copy(self)
        copied.measurer = self.measurer.for_typing()
        return copied

    def rating_with(self, model: RatingModel) -> Self:
        """A copy that predicts ratings with a lab's own model."""
        if self._corpus is None:
            raise UserError("A rating model needs more than DSI, so choose a corpus too.")
        self.require_guard("a rating model")
        if not model.suits(self._corpus):
            raise UserError(
                f"The rating model {model.name} was fitted with other models than those of the "
                f"corpus '{self._corpus.name}'."
            )
        copied = copy.copy(self)
        copied._rater = Rater(model, self._corpus)
        return copied

    def score_many(
        self, texts: Sequence[str], begun: Progress
    ) -> Generator[object, None, list[Scores]]:
        """A text for each core, which is faster than all cores on each text."""
        if begun.total == 1:  # with its own reports
            return [(yield from self.afresh().steps(texts[0]))]

        def score(text: str) -> Generator[object, None, Scores]:
            return (yield from self.afresh().steps(text))

        # The shortest come last, so that the cores finish together.
        distinct = sorted(dict.fromkeys(texts), key=len, reverse=True)
        found = yield from counting([score(text) for text in distinct], begun)
        scores = dict(zip(distinct, found, strict=True))
        return [scores[text] for text in texts]

    def steps(self, typed: str) -> Generator[Scores | Progress | None, None, Scores]:
        """Yields between chunks of work, with partial scores as they come: DSI, then Δ."""
        if len(typed) > MAX_CHARACTERS:
            return Scores(Status.TOO_LONG)
        return (yield from self.steps_of_normalised(normalise(typed).text))

    def steps_of_normalised(
        self, text: str, edited: Passage | None = None
    ) -> Generator[Scores | Progress | None, None, Scores]:
        """`edited` is the only passage of it that may be new."""
        words = count_words(text)
        if status := why_unscorable(text, words):
            return Scores(status, words)
        dsi = (yield from self._encode(text, words, edited)) if words >= MIN_DSI_WORDS else None
        scores = Scores(Status.PARTIAL, words, provenance=self.provenance)
        corpus = self._corpus
        if dsi is None or (corpus and words < MIN_WORDS):
            return replace(scores, status=Status.TOO_SHORT, dsi=dsi)
        if corpus is None or self._rater is None:
            return replace(scores, status=Status.OK, dsi=dsi)

        ranking = Ranking(corpus, self.measurer, self.provenance)
        passages = self.measurer.passages(text)

        def adding(known: Scores, measure: Measure, new: dict[str, Any]) -> Steps[Scores]:
            percentiles = yield from ranking.percentiles(new, words, passages, measure)
            return replace(known, **new, percentiles=known.percentiles | percentiles)

        yield (scores := (yield from adding(scores, ranking.dsi, {"dsi": dsi})))

        placed = yield from ranking.coherence(passages)
        yield (scores := (yield from adding(scores, ranking.coherence, placed)))

        reading = yield from self.measurer.reading(passages)
        flaws = yield from self.measurer.flaws(text)
        novelty = ranking.novelty_of(reading, flaws, placed["coherence"], words)
        scores = yield from adding(scores, ranking.novelty, novelty)
        if self.measurer.models.is_masked:  # the guard rests on reading from left to right
            return replace(scores, status=Status.OK, rating_basis=Unrated.OTHER_MODELS)
        rating = self._rater.rate(Features(text, words, dsi, reading), self.measurer)
        found = verdict(reading, words, scores.percentiles, corpus.norms)
        return replace(scores, **rating, status=Status.OK, sense=reading.sense, verdict=found)

    def _encode(self, text: str, words: int, edited: Passage | None) -> Steps[float | None]:
        """Its DSI. Meanwhile another core places it in the corpus, which the cache keeps."""
        works: list[Steps[Any]] = [self.measurer.dsi(text)]
        if self._corpus and words >= MIN_WORDS:
            passages = self.measurer.passages(text)
            works.append(quietly(self.measurer.placement(passages, self._corpus.space)))
            if edited:  # a longer reading comes afterwards, or DSI would be shown late
                works.append(self.measurer.renamed_tallies(edited))
                works += self.measurer.reading_if_quick(passages, edited)
        dsi: float | None = (yield from side_by_side(works))[0]
        return dsi
