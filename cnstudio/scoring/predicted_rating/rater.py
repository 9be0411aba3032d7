"""Giving a text its predicted rating, or the reason why it has none."""

from functools import cached_property
from typing import Any

from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.predicted_rating.model import Features, RatingModel
from cnstudio.scoring.scores import Unrated


class Rater:
    def __init__(self, model: RatingModel, corpus: ReferenceCorpus) -> None:
        self._model = model
        self._corpus = corpus

    def rate(self, features: Features, measurer: Measurer) -> dict[str, Any]:
        """Fields of `Scores`."""
        model = self._model
        is_measured_alike = model.models == self._corpus.models
        if refusal := model.refusal(features) if is_measured_alike else Unrated.OTHER_MODELS:
            return {"rating_basis": refusal}
        basis, distance = model.name, None
        text = features.text
        if answers := next((each for each in self._answers if each.share_prompt_with(text)), None):
            basis = f"{model.name} among {answers.name}"
            distance = float(answers.distances(measurer.vector(text)[None])[0])
        rating, low, high = map(float, model.predict(features, distance))
        return {
            "predicted_rating": rating,
            "predicted_rating_low": low,
            "predicted_rating_high": high,
            "rating_basis": basis,
        }

    @cached_property
    def _answers(self) -> list[Answers]:
        """The corpus that the user named comes before the model's own."""
        if self._model.among_answers is None:
            return []
        return [*filter(None, [Answers.of_corpus(self._corpus), self._model.answers])]
