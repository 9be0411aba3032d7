import shutil

import pytest

from tests.released.support import OWN, PASSPHRASE, SHARED


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """An empty data folder."""
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder))
    monkeypatch.setenv("CNSTUDIO_PASSPHRASE", PASSPHRASE)
    return folder


def _copy(source, tmp_path):
    if not source.exists():
        pytest.skip(f"{source} holds other people's writing and is not here; see CONTRIBUTING.md")
    copy = shutil.copytree(source, tmp_path / "released", copy_function=shutil.copyfile)
    copy.chmod(0o700)
    return copy


@pytest.fixture
def own(tmp_path):
    """A copy of the files in this repository."""
    return _copy(OWN, tmp_path)


@pytest.fixture(params=[OWN, SHARED], ids=["own", "shared"])
def released(request, tmp_path):
    """The same, and then a copy of the larger ones beside the test data."""
    return _copy(request.param, tmp_path)
