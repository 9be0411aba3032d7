"""The job. It imports the statistics libraries as it runs, so only the worker does."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cnstudio.analysis.bench import Memory, Work
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.report.document import Report

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class FitRatingModel:
    dataset: Dataset
    criteria: tuple[str, ...]  # several are raters, whose mean is predicted
    participant: str = ""
    uses_answers: bool = True
    memory: Memory = field(default_factory=dict)

    def run(self, workshop: "Workshop", lane: str) -> Work[Report]:
        from cnstudio.analysis.prediction.fit import ExampleBench, fit_to_raters

        return fit_to_raters(self, ExampleBench(workshop, lane, self.memory))
