"""The job that finds other words. It imports the models only as it runs."""

from collections.abc import Generator
from dataclasses import dataclass

from cnstudio.scoring.jobs import scorers_in
from cnstudio.worker.state import WorkerState
from cnstudio.write.other_words.results import Alternatives


@dataclass(frozen=True)
class FindAlternatives:
    text: str
    cursor: int  # in code points

    def run(self, state: WorkerState) -> Generator[object, None, Alternatives]:
        from cnstudio.write.other_words.alternatives import find_alternatives

        # The default models, whatever the corpus's are, since the weights were fitted on them.
        return (yield from find_alternatives(scorers_in(state).models, self.text, self.cursor))
