"""The jobs of a temperature experiment, and of Ideas. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cnstudio.progress import quietly
from cnstudio.scoring.jobs import scorers_in
from cnstudio.temperature.export import figure_file
from cnstudio.temperature.ideas.results import Ideas
from cnstudio.temperature.store import Experiment
from cnstudio.temperature.sweep import SampleKey, Sweep
from cnstudio.worker.state import WorkerState

USUAL_FOR_IDEAS = 0.7  # a temperature


@dataclass(frozen=True)
class RunSweep:
    """Its updates are samples, after any forecast."""

    sweep: Sweep
    done: frozenset[SampleKey] = frozenset()
    forecasts: bool = False

    def run(self, state: WorkerState) -> Generator[object, None, None]:
        from cnstudio.temperature.running import forecast_sweep, run_sweep

        scorers = scorers_in(state)
        scorer = yield from quietly(scorers.scorer(self.sweep.corpus))
        scorer.require_guard("a temperature experiment")
        model = scorers.models.generator(self.sweep.model)
        if self.forecasts:
            yield from forecast_sweep(self.sweep, model, scorer, self.done)
        yield from run_sweep(self.sweep, model, scorer, self.done)


@dataclass(frozen=True)
class FindIdeas:
    draft: str  # up to the cursor
    model: str
    temperature: float = USUAL_FOR_IDEAS
    seed: int = 0

    def run(self, state: WorkerState) -> Generator[object, None, Ideas]:
        from cnstudio.temperature.ideas.find import find_ideas

        models = scorers_in(state).models
        model, encoder = models.generator(self.model), models.passage_encoder
        return (yield from find_ideas(self.draft, model, encoder, self.temperature, self.seed))


@dataclass(frozen=True)
class DrawFigure:
    """The file's content comes back to be written, as the worker puts no user's text on disk."""

    path: Path
    experiments: Sequence[Experiment]

    def run(self, state: WorkerState) -> Generator[object, None, tuple[Path, bytes]]:
        yield None
        return self.path, figure_file(self.path, self.experiments)
