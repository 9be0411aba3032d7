import pytest

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.jobs import Analyse
from cnstudio.progress import finish
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState


@pytest.fixture(scope="session")
def run(models, home):
    """Runs an analysis in this process, on a file or a dataset."""
    state, memory = WorkerState(), {}
    state.get(Scorers).models = models

    def run(data, request):
        dataset = data if hasattr(data, "rows") else read_dataset(data)
        return finish(Analyse(dataset, request, memory).run(state))

    return run


@pytest.fixture
def few_permutations(monkeypatch):
    """For speed, where their p is not what is being tested."""
    monkeypatch.setattr("cnstudio.analysis.stats.anova.PERMUTATIONS", 199)
