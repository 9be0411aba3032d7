import multiprocessing
import os
import shutil
import threading

import psutil
import pytest
from hypothesis import settings

from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.recipe import Recipe, Sources
from cnstudio.inference import llama, side_by_side
from cnstudio.inference.catalogue import Role, catalogue
from cnstudio.inference.encoders import PassageEncoder, WordEncoder
from cnstudio.inference.loaded import Models
from cnstudio.inference.prepared import model_folder
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.scorer import Scorer
from tests.support import ROOT, little_stories, write_csv

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where Qt finds no font without a screen
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{os.environ['WINDIR']}\Fonts")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# `--quick` takes these folders' tests, but for those that use the fixture `models`.
QUICK_FOLDERS = ("analysis", "files", "metrics", "reports", "store", "study", "text", "write")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only fast tests that need no model")


def pytest_ignore_collect(collection_path, config):
    """Importing the other folders' tests would itself take much of the minute."""
    if config.getoption("quick") and collection_path.parent == ROOT / "tests":
        return collection_path.name not in QUICK_FOLDERS or None
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if "models" in i.fixturenames])
        items[:] = [item for item in items if "models" not in item.fixturenames]


def pytest_configure(config):
    """Each parallel run gets cores of its own. The models' threads crawl when they share any."""
    process, parallel = psutil.Process(), getattr(config, "workerinput", None)
    if parallel and hasattr(process, "cpu_affinity"):
        cores, number = process.cpu_affinity(), int(parallel["workerid"].removeprefix("gw"))
        process.cpu_affinity(cores[number :: parallel["workercount"]] or cores)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, pytestconfig):
    """Tests use the prepared models, but never the user's own data."""
    folder = tmp_path_factory.mktemp("home é")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CNSTUDIO_HOME", str(folder))
        if pytestconfig.getoption("quick"):  # so that a test that needs a model fails everywhere
            patch.setenv("CNSTUDIO_MODELS", str(tmp_path_factory.mktemp("no models")))
        yield folder


@pytest.fixture(autouse=True)
def nothing_left_running():
    yield
    assert not multiprocessing.active_children()
    ours = ("worker", "autosave", "backups", "batch")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(ours)]


@pytest.fixture(scope="session")
def models():
    return Models()


@pytest.fixture(scope="session")
def corpus(home):
    return ReferenceCorpus(corpus_path(DEFAULT_CORPUS))


@pytest.fixture
def measurer(models):
    return Measurer(models, Cache())


@pytest.fixture(scope="session")
def score(models, corpus):
    scorer = Scorer(models, corpus, Cache())
    return lambda text: finish(scorer.steps(text))


@pytest.fixture(scope="session")
def tales(models, tmp_path_factory):
    """A home with the corpus "tales": 60 little stories, of which 55 are dated up to 2010."""
    folder = tmp_path_factory.mktemp("tales")
    stories = little_stories(60)
    rows = [[story, 2000 + number // 5] for number, story in enumerate(stories)]
    rows += [[stories[0].upper(), ""], ["Too short.", 2001]]
    sources = Sources(
        (write_csv(folder / "tales.csv", ["Text", "Year"], rows),), date_column="year"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CNSTUDIO_HOME", str(folder / "home"))
        finish(build_corpus(Recipe("tales", sources), models))
    return folder / "home"


@pytest.fixture
def own_home(tales, home, tmp_path, monkeypatch):
    """A copy of that home, for a test to change."""
    folder = shutil.copytree(tales, tmp_path / "own home é")
    if (home / "indexes").exists():  # which saves building them again
        shutil.copytree(home / "indexes", folder / "indexes", dirs_exist_ok=True)
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder))
    return folder


@pytest.fixture
def own_models(models, tmp_path, monkeypatch):
    """The default models, in a folder that a test may add to."""
    folder = tmp_path / "own models"
    folder.mkdir()
    for spec in catalogue():
        (folder / spec.name).symlink_to(model_folder(spec))
    monkeypatch.setenv("CNSTUDIO_MODELS", str(folder))
    return folder


@pytest.fixture
def model_runs(monkeypatch):
    """The role of the real model, for each time that one is run in this process."""
    runs = []
    for role, owner, name in (
        (Role.LANGUAGE, llama.Context, "decode"),
        (Role.DSI, WordEncoder, "_run"),
        (Role.ENCODER, PassageEncoder, "_run"),
    ):
        real = getattr(owner, name)

        def counted(*arguments, run=real, role=role):
            runs.append(role)
            return run(*arguments)

        monkeypatch.setattr(owner, name, counted)
    return runs


@pytest.fixture
def four_cores(monkeypatch):
    """Work is shared out as on a computer that has them, all idle."""
    for name in ("usable_cores", "idle_threads"):
        monkeypatch.setattr(side_by_side, name, lambda: 4)


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    folder = tmp_path / "models"
    monkeypatch.setenv("CNSTUDIO_MODELS", str(folder))
    return folder


@pytest.fixture(scope="session")
def office_profile(tmp_path_factory):
    """LibreOffice's own settings, which take it seconds to make."""
    return tmp_path_factory.mktemp("office")
