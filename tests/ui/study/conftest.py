import shutil

import pytest

from cnstudio.study.storage import opening
from cnstudio.ui.study.participant_window import pages
from tests.study.simulation import enrolled, new_study
from tests.ui.sound_server import sound_server
from tests.ui.study.staff import unlock_with


@pytest.fixture
def lab(tmp_path, home, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder := tmp_path / "lab"))
    monkeypatch.setattr(pages, "SETTLING_MILLISECONDS", 0)
    folder.mkdir()
    if (home / "indexes").exists():
        shutil.copytree(home / "indexes", folder / "indexes")
    return folder


@pytest.fixture(scope="session")
def server():
    with sound_server() as running:
        yield running


@pytest.fixture
def unlock(lab, start):
    def unlock(protocol, prepare=lambda study: enrolled(study)):
        study = new_study(lab / "s.cnstudy", protocol)
        prepare(study)
        opening.close_study(study)
        window = start()
        window.open_files([study.path])
        return window, unlock_with(window, study.key.recovery_key)

    return unlock
