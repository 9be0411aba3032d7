"""The job that finds other words. It imports the models only as it runs."""

from collections.abc import Generator
from dataclasses import dataclass

from cnstudio.worker.state import WorkerState
from cnstudio.write.jobs import DraftRequest
from cnstudio.write.other_words.results import Alternatives


@dataclass(frozen=True)
class FindAlternatives:
    request: DraftRequest

    def run(self, state: WorkerState) -> Generator[object, None, Alternatives]:
        from cnstudio.write.other_words.alternatives import find_alternatives

        request = self.request
        models = request.session(state).background.measurer.models
        return (yield from find_alternatives(models, request.text, request.cursor))
