"""A model of a lab's own raters. docs/predicting-ratings.md describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.predicted_rating.profile import ROLES, TERMS, Profiles
from cnstudio.scoring.scores import Unrated

_DIFFERENCES = {Role.DSI: "style", Role.ENCODER: "subject"}  # what each vector mostly follows
ALL_TERMS = (*TERMS, *(f"log_distance_in_{_DIFFERENCES[role]}" for role in ROLES))
_REACH = 3  # a text so many times longer or shorter than any that was rated gets no rating
_LEAST_DISTANCE = 1e-6


@dataclass(frozen=True)
class VectorWeights:
    """Each number here sums over all the rated texts, so none of their vectors is kept."""

    mean: list[float]
    signed: list[float]  # for the direction in which a text departs from the mean
    unsigned: list[float]  # and for how far it does in each dimension, either way
    usual_distance: float  # from the mean; nearly all the rated texts were nearer


@dataclass(frozen=True, eq=False)
class LabModel:
    name: str
    fitted_on: str
    models: Mapping[Role, str]
    method: str
    scale: tuple[float, float]
    words: tuple[int, int]  # of the shortest and the longest text that was rated
    intercept: float
    margin: float  # on either side, for the prediction interval
    terms: dict[str, float]  # the weights of `ALL_TERMS`
    vectors: dict[Role, VectorWeights]

    @property
    def sizes(self) -> list[int]:
        return [len(self.vectors[role].mean) for role in ROLES]

    def suits(self, corpus: ReferenceCorpus) -> bool:
        return all(self.models[role] == corpus.models[role] for role in ROLES)

    def refusal(self, words: float) -> Unrated | None:
        if words < self.words[0] / _REACH:
            return Unrated.TOO_SHORT
        return Unrated.TOO_LONG if words > self.words[1] * _REACH else None

    def predict(self, texts: Profiles) -> Floats:
        """A row for each text: its rating and the limits of its interval."""
        parts = [self.vectors[role] for role in ROLES]
        weights = [
            [self.terms[name] for name in ALL_TERMS],
            *(each for part in parts for each in (part.signed, part.unsigned)),
        ]
        blocks = predictors(texts, self._means)
        sums = sum(block @ np.array(each) for block, each in zip(blocks, weights, strict=True))
        return with_interval(self.intercept + np.asarray(sums), self.margin, self.scale)

    def differences(self, texts: Profiles) -> list[str]:
        """How each text is unlike those that were rated, if it is."""
        marks = {"shorter": texts.words < self.words[0], "longer": texts.words > self.words[1]}
        for role, vectors, mean in zip(ROLES, texts.vectors, self._means, strict=True):
            marks[_DIFFERENCES[role]] = distances(vectors, mean) > self.vectors[role].usual_distance
        rows = zip(*marks.values(), strict=True)
        return [", ".join(n for n, is_so in zip(marks, row, strict=True) if is_so) for row in rows]

    @property
    def _means(self) -> list[Floats]:
        return [np.array(self.vectors[role].mean, np.float32) for role in ROLES]


def distances(vectors: Floats, mean: Floats) -> Floats:
    found: Floats = np.maximum(np.linalg.norm(vectors - mean, axis=1), _LEAST_DISTANCE)
    return found


def predictors(texts: Profiles, means: Sequence[Floats]) -> list[Floats]:
    """Blocks of columns: `ALL_TERMS`, and then each vector's signed and unsigned direction.

    The unsigned one lets a text be rated high for being unusual in either way. A kernel would
    do that too, but would have to keep every rated text's vector.
    """
    terms, blocks = [texts.terms], []
    for vectors, mean in zip(texts.vectors, means, strict=True):
        distance = distances(vectors, mean)[:, None]
        direction = (vectors - mean) / distance
        terms.append(np.log(distance))
        blocks += [direction, np.abs(direction)]
    return [np.hstack(terms), *blocks]


def with_interval(ratings: Floats, margin: float, scale: tuple[float, float]) -> Floats:
    """Rows of a rating and its limits, all kept within the scale."""
    limits = np.clip(ratings, *scale)[:, None] + margin * np.array([0, -1, 1])
    rows: Floats = np.clip(limits, *scale)
    return rows
