"""After a fault the work is kept, and nothing of the user's is in the log or the diagnostics."""

import getpass
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from cnstudio.errors import UserError
from cnstudio.log import log, read_log
from cnstudio.study.export.tables import long_table
from cnstudio.study.running.roster import State, roster
from cnstudio.ui.help.faults import FaultWatch
from cnstudio.ui.study.participant_window import pages
from tests.study.simulation import enrolled, new_study, quiet_protocol, records
from tests.support import ROOT, cnstudio
from tests.ui.driving import choose, press, save_to
from tests.ui.faulty_app import WORDS
from tests.ui.participant import (
    advance,
    advance_to_trial,
    dialog,
    leave,
    shown,
    type_keys,
    wait_until,
)
from tests.ui.study.staff import unlock_with

pytestmark = [pytest.mark.usefixtures("no_models"), pytest.mark.qt_no_exception_capture]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder := tmp_path / "Ingrid é"))
    folder.mkdir()
    return folder


@pytest.fixture
def window(start):
    window = start()
    with FaultWatch() as watch:
        watch.report_on(window.write.open_draft)
        yield window


def fail(error):
    def faulty():
        raise error

    # In a real event loop, as PySide hands a fault to any other call that it happens within.
    loop = QEventLoop()
    QTimer.singleShot(0, faulty)
    QTimer.singleShot(0, loop.quit)
    loop.exec()


def test_a_fault_saves_the_draft_and_is_told_once(window, qtbot):
    window.write.editor.insertPlainText(WORDS)
    for _ in range(3):
        fail(KeyError(WORDS))
    assert "Your draft is saved" in shown(dialog())
    assert window.write.open_draft.library.latest().body == WORDS
    press(dialog(), "Go on")
    qtbot.wait(700)
    assert not QApplication.activeModalWidget()
    assert read_log().count("KeyError") == 1


@pytest.mark.parametrize("error", [UserError("The disk is full."), ZeroDivisionError()])
def test_a_draft_that_cannot_be_saved_can_be_copied(window, tmp_path, monkeypatch, error):
    def refuse(draft):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(window.write.open_draft.library, "save", refuse)
        window.write.editor.insertPlainText(WORDS)
        fail(KeyError())
        assert "could not be saved" in shown(dialog())
        save_to(patch, tmp_path / "copy.txt")
        press(dialog(), "Save a copy…")
        press(dialog(), "Go on")
    assert (tmp_path / "copy.txt").read_text().strip() == WORDS


def test_the_log_and_the_diagnostics_hold_nothing_of_the_user(
    window, folder, tmp_path, monkeypatch, capfd
):
    (file := tmp_path / "Quarantine.txt").write_text(WORDS)
    window.open_files([file])
    (folder / "corpora").mkdir()
    (folder / "corpora" / "Diaries.cncorpus").write_text(WORDS)
    monkeypatch.setenv("HTTPS_PROXY", "http://ingrid:swordfish@proxy.invalid")
    chained = ValueError(WORDS)
    chained.__cause__ = KeyError(WORDS)
    chained.add_note(WORDS)
    for error in (chained, SyntaxError(WORDS, (str(file), 1, 1, WORDS)), UserError(f"{file}")):
        fail(error)
    thread = threading.Thread(target=(tmp_path / "Quarantine 2").read_text, name="Quarantine")
    thread.start()
    thread.join()
    wait_until(lambda: "UserError" in read_log())

    press(told := dialog(), "Diagnostics…")
    save_to(monkeypatch, saved := tmp_path / "report.txt")
    press(dialog(), "Save…")
    report = saved.read_text(encoding="utf-8")
    assert dialog().findChild(QPlainTextEdit).toPlainText() == report
    for fact in ("ValueError", "FileNotFoundError 2", "fail.<locals>.faulty", "1 unreadable"):
        assert fact in report
    assert "Variables set: CNSTUDIO_HOME, CNSTUDIO_MODELS" in report
    assert cnstudio("diagnostics", "-o", saved).returncode == 0
    logs = [path.read_text(encoding="utf-8") for path in (folder / "logs").iterdir()]
    everything = "".join([report, saved.read_text("utf-8"), *logs, capfd.readouterr().err]).lower()
    private = ["zeppelin", "Quarantine", "Diaries", "Ingrid", "swordfish", getpass.getuser()]
    private += [socket.gethostname(), *map(str, (tmp_path, ROOT, Path.home(), sys.prefix))]
    assert not [each for each in private if len(each) > 3 and each.lower() in everything]
    press(dialog(), "Close")
    told.accept()


def test_a_participant_sees_nothing_of_a_fault_and_keeps_typing(window, folder, qtbot, monkeypatch):
    monkeypatch.setattr(pages, "SETTLING_MILLISECONDS", 0)
    protocol = quiet_protocol(baseline_text="", practice_prompt="", questions=(), break_seconds=0)
    enrolled(study := new_study(folder / "s.cnstudy", protocol))
    window.go_to(window.study)
    window.study.unlock_page.unlocked.emit(study)
    choose(window, "Manual for this screen")
    press(window.study.opened, "Start the run")
    frame = window.study.opened.launcher.controller.frame
    wait_until(frame.isActiveWindow)
    trial = advance_to_trial(frame, 1)
    type_keys(frame, "The zeppelin ")
    fail(KeyError(trial.writing.text))
    qtbot.wait(700)
    assert [each for each in QApplication.topLevelWidgets() if each.isVisible()] == [frame]
    assert QApplication.focusWidget() is trial.box
    while advance(frame, "moored at dusk."):
        pass
    leave(frame)

    assert ("KeyError" in shown(dialog()), "during the run" in shown(dialog())) == (True, True)
    press(dialog(), "Go on")
    study = unlock_with(window).study
    assert (records(long_table(study))[0]["text"], roster(study)[0].state) == (
        WORDS,
        State.FINISHED,
    )
    assert "zeppelin" not in read_log()


def run_app(how):
    command = [sys.executable, "-m", "tests.ui.faulty_app", how]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_the_start_after_a_crash_says_so_and_has_the_draft(folder):
    crashed = run_app("crash")
    assert (crashed.returncode < 0, "Welcome to CN Studio" in crashed.stdout) == (True, True)
    again = run_app("look")
    assert ("crashed last time" in again.stdout, WORDS in again.stdout) == (True, True)
    assert "Segmentation fault\n    faulty_app, line" in read_log()
    assert str(ROOT) not in read_log()
    assert not (folder / "running.txt").exists()


def test_a_fault_at_the_start_is_told():
    result = run_app("start")
    assert (result.returncode, "could not start" in result.stdout) == (1, True)
    assert "KeyError" in read_log()
    assert "zeppelin" not in result.stdout + result.stderr + read_log()


def test_the_log_stays_small_and_an_unusable_folder_is_no_fault(folder, monkeypatch):
    for number in range(60):
        log(f"{'x' * 10_000} entry {number}, 100%")
    assert 200_000 < len(read_log()) <= 400_000
    assert read_log().endswith("entry 59, 100%\n")
    monkeypatch.setenv("CNSTUDIO_HOME", str(folder / "logs" / "cnstudio.log"))
    log("lost")
    assert read_log() == ""
