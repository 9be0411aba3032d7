import multiprocessing
import os
import threading

import pytest
from hypothesis import settings

from cnstudio.corpus.file import DEFAULT_CORPUS, corpus_path
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.scorer import Scorer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests use the prepared models, but never the user's own data."""
    folder = tmp_path_factory.mktemp("home é")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CNSTUDIO_HOME", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def nothing_left_running():
    yield
    assert not multiprocessing.active_children()
    ours = ("worker", "autosave", "upkeep")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(ours)]


@pytest.fixture(scope="session")
def models():
    return Models()


@pytest.fixture(scope="session")
def corpus(home):
    return ReferenceCorpus(corpus_path(DEFAULT_CORPUS))


@pytest.fixture
def measurer(models):
    return Measurer(models, MemoryCache(), lane="default")


@pytest.fixture(scope="session")
def score(models, corpus):
    scorer = Scorer(models, corpus, MemoryCache())
    return lambda text: finish(scorer.steps(text))


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    folder = tmp_path / "models"
    monkeypatch.setenv("CNSTUDIO_MODELS", str(folder))
    return folder
