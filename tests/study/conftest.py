import os

import pytest

from tests.study.simulation import new_study


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """A data folder of the test's own, which also holds its studies and bundles."""
    name = "lab é #1" if os.name == "nt" else "lab é #1?"  # Windows allows no "?"
    (folder := tmp_path / name).mkdir()
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder))
    return folder


@pytest.fixture
def study(lab):
    study = new_study(lab / "master.cnstudy")
    yield study
    study.close()
