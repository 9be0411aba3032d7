"""The job. It imports the statistics libraries as it runs, so only the worker does."""

from dataclasses import dataclass, field

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.session import Memory, ScoringSession, Work
from cnstudio.reports.document import Report
from cnstudio.scoring.jobs import scorers_in
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class FitRatingModel:
    dataset: Dataset
    criteria: tuple[str, ...]  # several are raters, whose mean is predicted
    participant: str = ""
    uses_answers: bool = True
    memory: Memory = field(default_factory=dict)

    def run(self, state: WorkerState) -> Work[Report]:
        from cnstudio.analysis.prediction.fit import fit_to_raters

        request = Validation(self.criteria, participant=self.participant)
        return fit_to_raters(
            self.dataset, request, self.uses_answers, ScoringSession(scorers_in(state), self.memory)
        )
