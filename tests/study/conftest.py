import pytest

from tests.study.simulation import new_study


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """A data folder of the test's own, which also holds its studies and bundles."""
    (folder := tmp_path / "lab é #1?").mkdir()
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder))
    return folder


@pytest.fixture
def study(lab):
    study = new_study(lab / "master.cnstudy")
    yield study
    study.close()
