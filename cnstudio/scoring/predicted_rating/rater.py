"""Giving a text its predicted rating, or the reason why it has none."""

from functools import cached_property
from typing import Any

from cnstudio.metrics import Floats
from cnstudio.progress import finish
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.predicted_rating.features import Features
from cnstudio.scoring.predicted_rating.file import RatingModel
from cnstudio.scoring.predicted_rating.lab_model import LabModel
from cnstudio.scoring.predicted_rating.profile import Profiles
from cnstudio.scoring.predicted_rating.profiling import profile_of
from cnstudio.scoring.predicted_rating.story_model import StoryModel
from cnstudio.scoring.scores import Unrated

_Outcome = tuple[Floats, str] | Unrated  # a rating with its limits, and what it was made with


class Rater:
    def __init__(self, model: RatingModel, corpus: ReferenceCorpus) -> None:
        self._model = model
        self._corpus = corpus

    def rate(self, features: Features, measurer: Measurer) -> dict[str, Any]:
        """Fields of `Scores`."""
        model = self._model
        if not model.suits(self._corpus):
            outcome: _Outcome = Unrated.OTHER_MODELS
        elif not features.makes_sense:
            outcome = Unrated.NONSENSE
        elif isinstance(model, LabModel):
            outcome = _by_lab_model(model, features, measurer)
        else:
            outcome = self._by_story_model(model, features, measurer)
        if isinstance(outcome, Unrated):
            return {"rating_basis": outcome}
        rating, low, high = map(float, outcome[0])
        return {
            "predicted_rating": rating,
            "predicted_rating_low": low,
            "predicted_rating_high": high,
            "rating_basis": outcome[1],
        }

    def _by_story_model(
        self, model: StoryModel, features: Features, measurer: Measurer
    ) -> _Outcome:
        if refusal := model.refusal(features):
            return refusal
        # The corpus that the user named comes before the model's own answers.
        for answers in (self._answers_in_corpus, model.answers) if model.among_answers else ():
            if answers and answers.share_prompt_with(features.text):
                distance = float(answers.distances(measurer.vector(features.text)[None])[0])
                return model.predict(features, distance), f"{model.name} among {answers.name}"
        return model.predict(features, None), model.name

    @cached_property
    def _answers_in_corpus(self) -> Answers | None:
        return Answers.of_corpus(self._corpus)


def _by_lab_model(model: LabModel, features: Features, measurer: Measurer) -> _Outcome:
    if refusal := model.refusal(features.words):
        return refusal
    if not (profile := finish(profile_of(measurer, features.text))):  # its sentences are cached
        return Unrated.TOO_SHORT
    if [*map(len, profile.vectors)] != model.sizes:
        return Unrated.OTHER_MODELS
    texts = Profiles.of([profile])
    (unlike,) = model.differences(texts)
    return model.predict(texts)[0], f"{model.name} (unlike: {unlike})" if unlike else model.name
