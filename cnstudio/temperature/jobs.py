"""The job of a temperature experiment. It imports the models only as it runs."""

from collections.abc import Generator
from dataclasses import dataclass

from cnstudio.progress import quietly
from cnstudio.scoring.jobs import scorers_in
from cnstudio.temperature.sweep import SampleKey, Sweep
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class RunSweep:
    """Its updates are samples."""

    sweep: Sweep
    done: frozenset[SampleKey] = frozenset()
    tidies: bool = False

    def run(self, state: WorkerState) -> Generator[object, None, None]:
        from cnstudio.temperature.running import run_sweep

        scorers = scorers_in(state)
        scorer = yield from quietly(scorers.scorer(self.sweep.corpus))
        model = scorers.models.generator(self.sweep.model)
        yield from run_sweep(self.sweep, model, scorer, self.done, tidies=self.tidies)
