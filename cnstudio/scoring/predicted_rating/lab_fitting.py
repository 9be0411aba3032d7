"""Fitting a lab's model to its ratings."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.predicted_rating.features import COVERAGE
from cnstudio.scoring.predicted_rating.lab_model import (
    ALL_TERMS,
    LabModel,
    VectorWeights,
    distances,
    predictors,
)
from cnstudio.scoring.predicted_rating.profile import ROLES, Profiles
from cnstudio.scoring.predicted_rating.ridge import Ridge

# For the blocks of `predictors`. They were set on the cue-word stories and the synopses.
_USUAL_SHARES = (0.5, 0.5, 0.4, 0.2, 0.15)
_USUAL_TEXTS = 0.99  # the share of texts like the rated ones that each distance lets pass


class Rated(NamedTuple):
    texts: Profiles
    ratings: Floats
    authors: np.ndarray  # numbers; texts that share one are held out together

    def at(self, places: np.ndarray) -> "Rated":
        return Rated(self.texts.at(places), self.ratings[places], self.authors[places])


class Fit:
    """The penalties, the interval and the mean vectors all come from these texts alone."""

    def __init__(self, rated: Rated, seed: int = 0) -> None:
        self.order = np.random.default_rng(seed).permutation(len(rated.ratings))
        self._rated = rated.at(self.order)
        texts = self._rated.texts
        self._means = [each.mean(axis=0) for each in texts.vectors]
        terms, *directions = predictors(texts, self._means)
        self._spreads = np.where(np.ptp(terms, axis=0) > 1e-6, terms.std(axis=0), np.inf)
        blocks = [terms / self._spreads, *directions]
        self._ridge = Ridge(blocks, self._rated.ratings, _USUAL_SHARES)

    def model(self, fitted_on: str = "", models: Mapping[Role, str] | None = None) -> LabModel:
        texts, ratings, authors = self._rated
        intercept, (terms, *directions) = self._ridge.formula()
        vectors = {}
        for place, (role, mean) in enumerate(zip(ROLES, self._means, strict=True)):
            # A rated text pulls the mean towards itself, which a new one does not.
            apart = distances(texts.vectors[place], mean) * len(ratings) / (len(ratings) - 1)
            signed, unsigned = directions[2 * place : 2 * place + 2]
            usual = _bound(apart, _USUAL_TEXTS)
            vectors[role] = VectorWeights(mean.tolist(), signed.tolist(), unsigned.tolist(), usual)
        return LabModel(
            "unsaved",  # a model is named after its file
            fitted_on,
            {role: models[role] for role in ROLES} if models else {},
            METHOD,
            scale=(float(np.floor(ratings.min())), float(np.ceil(ratings.max()))),
            words=(int(texts.words.min()), int(texts.words.max())),
            intercept=intercept,
            margin=_bound(np.abs(self._ridge.held_out_errors(authors)), COVERAGE),
            terms=dict(zip(ALL_TERMS, (terms / self._spreads).tolist(), strict=True)),
            vectors=vectors,
        )

    def from_fewer(self, texts: Profiles, counts: Sequence[int]) -> Floats:
        """For each count, the ratings that so many of its texts, taken at random, would predict."""
        terms, *directions = predictors(texts, self._means)
        return self._ridge.from_first_rows([terms / self._spreads, *directions], counts)

    def weightiest(self) -> tuple[int, float]:
        """The place of the text that counts most in the weights, and its share of them.

        The weights are a sum of the texts' vectors. If one outweighs the rest, they give it away.
        """
        squares = self._ridge.duals**2
        return int(self.order[squares.argmax()]), float(squares.max() / (squares.sum() or 1))


def _bound(values: Floats, share: float) -> float:
    """One more such value is no larger, with about that probability: a conformal bound."""
    return float(np.sort(values)[min(math.ceil(share * (len(values) + 1)), len(values)) - 1])
