"""Scoring as jobs. They import the model libraries only as they run, in the worker."""

from collections.abc import Generator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.progress import Progress, Steps
from cnstudio.scoring.scores import Provenance, Scores
from cnstudio.worker.state import WorkerState

if TYPE_CHECKING:
    from cnstudio.scoring.scorer import Scorer
    from cnstudio.scoring.scorers import Scorers


def scorers_in(state: WorkerState) -> "Scorers":
    from cnstudio.scoring.scorers import Scorers

    return state.get(Scorers)


@dataclass(frozen=True)
class Scoring:
    """What texts are scored with."""

    corpus: str | Path | None  # None for DSI alone
    rating_model: Path | None = None  # a lab's own
    is_fast: bool = False

    def scorer(self, state: WorkerState) -> Steps["Scorer"]:
        return scorers_in(state).scorer(self.corpus, self.rating_model, self.is_fast)


@dataclass(frozen=True)
class ScoreText:
    text: str
    scoring: Scoring

    def run(self, state: WorkerState) -> Generator[object, None, Scores]:
        return scorers_in(state).score(self.text, *astuple(self.scoring))


@dataclass(frozen=True)
class ScoreTexts:
    texts: Sequence[str]
    scoring: Scoring
    begun: Progress  # how far the whole of the work had got

    def run(self, state: WorkerState) -> Generator[object, None, list[Scores]]:
        scorer = yield from self.scoring.scorer(state)
        return (yield from scorer.score_many(self.texts, self.begun))


@dataclass(frozen=True)
class ForecastScoring:
    some_texts: Sequence[str]
    characters: int  # of them all
    scoring: Scoring

    def run(self, state: WorkerState) -> Steps[None]:
        from cnstudio.scoring.forecast import Load, forecast, scoring_load

        models = (yield from self.scoring.scorer(state)).measurer.models
        if self.scoring.corpus is None:
            return (yield from forecast(models, Load(dsi=self.characters)))
        return (yield from forecast(models, scoring_load(models, self.some_texts, self.characters)))


@dataclass(frozen=True)
class GetReady:
    """Checks that texts can be scored, and says what with."""

    scoring: Scoring

    def run(self, state: WorkerState) -> Generator[object, None, Provenance]:
        scorer = yield from self.scoring.scorer(state)
        return scorer.provenance
