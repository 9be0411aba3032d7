"""Fitting the included model, and finding out how well it does on texts that it has not seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats
from cnstudio.progress import Progress, Steps
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.predicted_rating.answers import Answers, shared_cues
from cnstudio.scoring.predicted_rating.features import COVERAGE, Features
from cnstudio.scoring.predicted_rating.story_model import PREDICTORS, Formula, StoryModel
from cnstudio.text.narrative import narrative_share

FOLDS, REPEATS = 10, 10
_PENALTIES = np.logspace(-1, 3, 13)
# How far it reaches past the texts that it was fitted on.
_REACH = 1.25


class Example(NamedTuple):
    features: Features
    vector: Floats
    rating: float
    author: str  # texts that share one are held out together


@dataclass(frozen=True)
class Fitter:
    fitted_on: str
    models: Mapping[Role, str]
    uses_answers: bool = True

    def fit(self, examples: Sequence[Example]) -> StoryModel:
        features = [each.features for each in examples]
        ratings = np.array([each.rating for each in examples])
        predictors = np.array([each.own_predictors for each in features])
        answers = among_answers = None
        if self.uses_answers:
            vectors = np.stack([each.vector for each in examples])
            answers = Answers("its own", shared_cues([each.text for each in features]), vectors)
            distances = answers.distances(vectors)
            among_answers = _ridge(np.column_stack([predictors, distances]), ratings)
        lengths = [each.words for each in features]
        return StoryModel(
            "unsaved",  # a model is named after its file
            self.fitted_on,
            self.models,
            METHOD,
            scale=(float(ratings.min()), float(ratings.max())),
            words=(math.ceil(min(lengths) / _REACH), math.floor(max(lengths) * _REACH)),
            least_narrative=min(narrative_share(each.text) for each in features) / _REACH,
            alone=_ridge(predictors, ratings),
            among_answers=among_answers,
            answers=answers,
        )

    def cross_validate(self, examples: Sequence[Example]) -> Steps[Floats]:
        """For each repeat and example: the rating and its limits, from a fit without the example.

        The penalty, the interval and the set of answers are all settled inside each fold.
        """
        authors = [each.author for each in examples]
        found = np.empty((REPEATS, len(examples), 3))
        for repeat in range(REPEATS):
            folds = GroupKFold(FOLDS, shuffle=True, random_state=repeat)
            for fold, (kept, held) in enumerate(folds.split(authors, groups=authors)):
                yield Progress("Cross-validating", repeat * FOLDS + fold, REPEATS * FOLDS)
                model = self.fit([examples[place] for place in kept])
                found[repeat, held] = predict_all(model, [examples[place] for place in held])
        return found


def predict_all(model: StoryModel, examples: Sequence[Example]) -> Floats:
    """As scoring would, but for texts of any length or kind."""
    answers = model.answers
    if answers is None:
        return np.array([model.predict(each.features, None) for each in examples])
    distances = answers.distances(np.stack([each.vector for each in examples]))
    rows = []
    for (features, *_), distance in zip(examples, distances, strict=True):
        is_answer = answers.share_prompt_with(features.text)
        rows.append(model.predict(features, distance if is_answer else None))
    return np.array(rows)


def _ridge(predictors: Floats, ratings: Floats) -> Formula:
    """Leaving one out picks the penalty, and its errors give a conformal interval."""
    scaler = StandardScaler().fit(predictors)
    ridge = RidgeCV(_PENALTIES, store_cv_results=True).fit(scaler.transform(predictors), ratings)
    errors = np.sqrt(ridge.cv_results_[:, np.argmin(np.abs(_PENALTIES - ridge.alpha_))])
    weights = ridge.coef_ / scaler.scale_
    return Formula(
        intercept=float(ridge.intercept_ - weights @ scaler.mean_),
        weights=dict(zip(PREDICTORS, weights.tolist(), strict=False)),
        margin=float(np.quantile(errors, COVERAGE, method="higher")),
    )
