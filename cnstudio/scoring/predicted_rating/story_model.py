"""The included kind of model, with three terms, and the texts for which it gives a rating."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.predicted_rating.features import Features
from cnstudio.scoring.scores import Unrated
from cnstudio.text.narrative import narrative_share

PREDICTORS = ("dsi", "log_earned_surprisal", "answer_distance")


@dataclass(frozen=True)
class Formula:
    intercept: float
    weights: dict[str, float]  # for the first two of `PREDICTORS`, or for all
    margin: float  # on either side, for the prediction interval

    def __call__(self, predictors: Sequence[float]) -> float:
        weights = [self.weights[name] for name in PREDICTORS[: len(predictors)]]
        return self.intercept + float(np.dot(weights, predictors))


@dataclass(frozen=True, eq=False)
class StoryModel:
    name: str
    fitted_on: str
    models: Mapping[Role, str]
    method: str
    scale: tuple[float, float]
    words: tuple[int, int]
    least_narrative: float
    alone: Formula
    among_answers: Formula | None
    answers: Answers | None

    def suits(self, corpus: ReferenceCorpus) -> bool:
        size = corpus.contents.vectors.shape[1]
        misfits = self.answers and self.answers.vectors.shape[1] != size
        return not misfits and self.models == corpus.models

    def refusal(self, features: Features) -> Unrated | None:
        if not features.makes_sense:
            return Unrated.NONSENSE
        if features.words < self.words[0]:
            return Unrated.TOO_SHORT
        if features.words > self.words[1]:
            return Unrated.TOO_LONG
        if narrative_share(features.text) < self.least_narrative:
            return Unrated.NO_STORY
        return None

    def predict(self, features: Features, distance: float | None) -> Floats:
        """The rating and the limits of its interval, which are all kept within the scale."""
        if distance is None or self.among_answers is None:
            formula, predictors = self.alone, features.own_predictors
        else:
            formula, predictors = self.among_answers, [*features.own_predictors, distance]
        rating = np.clip(formula(predictors), *self.scale)
        limited: Floats = np.clip(rating + formula.margin * np.array([0, -1, 1]), *self.scale)
        return limited
