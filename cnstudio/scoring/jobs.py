"""Scoring as jobs. They import the model libraries only as they run, in the worker."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.scoring.scores import Provenance, Scores
from cnstudio.worker.state import WorkerState

if TYPE_CHECKING:
    from cnstudio.scoring.scorers import Scorers


def scorers_in(state: WorkerState) -> "Scorers":
    from cnstudio.scoring.scorers import Scorers

    return state.get(Scorers)


@dataclass(frozen=True)
class ScoreText:
    text: str
    corpus: str | Path | None  # None for DSI alone
    rating_model: Path | None = None  # a lab's own

    def run(self, state: WorkerState) -> Generator[object, None, Scores]:
        return scorers_in(state).score(self.text, self.corpus, self.rating_model)


@dataclass(frozen=True)
class ScoreDsi:
    texts: Sequence[str]
    is_fast: bool

    def run(self, state: WorkerState) -> Generator[object, None, list[Scores]]:
        return scorers_in(state).score_dsi(self.texts, self.is_fast)


@dataclass(frozen=True)
class GetReady:
    """Checks that texts can be scored, and says what with."""

    corpus: str | Path | None
    is_fast: bool = False

    def run(self, state: WorkerState) -> Generator[object, None, Provenance]:
        if self.is_fast:
            return scorers_in(state).dsi_scorer(is_fast=True).provenance
        scorer = yield from scorers_in(state).scorer(self.corpus)
        return scorer.provenance
