"""A fitted model, and the texts for which it gives a rating. docs/guard.md describes it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats
from cnstudio.scoring.guard.reading import Reading
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.scores import Unrated
from cnstudio.text.narrative import narrative_share

PREDICTORS = ("dsi", "log_earned_surprisal", "answer_distance")
COVERAGE = 0.95
# DSI and the distance both rise with padding, so a text that has any gets no rating.
_SENSE_NEEDED = 0.95


class Features(NamedTuple):
    """All that the model needs of one normalised text, but for its vector."""

    text: str
    words: int
    dsi: float
    reading: Reading

    @property
    def own_predictors(self) -> list[float]:
        return [self.dsi, math.log1p(self.reading.total.bounded_surprisal)]

    @property
    def makes_sense(self) -> bool:
        return self.reading.sense >= _SENSE_NEEDED


@dataclass(frozen=True)
class Formula:
    intercept: float
    weights: dict[str, float]  # for the first two of `PREDICTORS`, or for all
    margin: float  # on either side, for the prediction interval

    def __call__(self, predictors: Sequence[float]) -> float:
        weights = [self.weights[name] for name in PREDICTORS[: len(predictors)]]
        return self.intercept + float(np.dot(weights, predictors))


@dataclass(frozen=True, eq=False)
class RatingModel:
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
