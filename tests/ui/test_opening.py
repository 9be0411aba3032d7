"""The window opens with the draft alone, and the rest follows."""

import multiprocessing
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cnstudio.reference import fallback, file
from cnstudio.ui.shell.startup import Startup
from cnstudio.ui.shell.window import Window
from cnstudio.write.drafts.library import Library
from tests.support import ROOT, SHORT_STORY, long_text


@pytest.fixture
def window(app, qtbot, tmp_path):
    with closing(Library(tmp_path)) as library:
        library.create(long_text(12).replace("\n\n", "\u2029"))
        window = Window(library, draft_only=True)
        window.resize(1280, 730)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        yield window
        assert window.close()
        window.deleteLater()


def test_keys_typed_before_the_rest_arrives_stay_where_they_are(window, qtbot):
    editor, done = window.open_draft.editor, []
    editor.go_to(len(editor.text()) // 2)
    qtbot.keyClicks(window.focusWidget(), "Early")
    before = editor.selection(), editor.verticalScrollBar().value(), editor.width()
    Startup(window, lambda: done.append(True))
    qtbot.waitUntil(lambda: bool(done), timeout=60_000)
    assert (editor.selection(), editor.verticalScrollBar().value(), editor.width()) == before
    qtbot.keyClicks(window.focusWidget(), " and late")
    assert "Early and late" in editor.text()
    editor.selectAll()
    editor.insertPlainText(SHORT_STORY)
    qtbot.waitUntil(lambda: window.write.sidebar.panel.scores is not None, timeout=120_000)
    assert window.write.sidebar.panel.scores.words == len(SHORT_STORY.split())


def test_closing_before_the_rest_arrives_keeps_the_keys(window, qtbot):
    qtbot.keyClicks(window.focusWidget(), "Early. ")
    assert window.close()
    assert window.open_draft.library.latest().body.startswith("Early. ")


def test_a_screen_chosen_meanwhile_is_shown(window):
    window.rail.buttons.button(2).click()
    window.complete()
    assert window.screens.currentWidget() is window.score_files


def spoil_starter_corpora(monkeypatch, folder, but=()):
    folder.mkdir()
    for path in file.STARTER_FOLDER.glob("*.cncorpus"):
        (folder / path.name).write_bytes(b"SQLite format 3\0" + bytes(500))
        if path.stem in but:
            shutil.copy(path, folder)
    for module in (file, fallback):
        monkeypatch.setattr(module, "STARTER_FOLDER", folder)


def test_another_starter_corpus_stands_in_for_a_damaged_one(window, monkeypatch, tmp_path):
    spoil_starter_corpora(monkeypatch, tmp_path / "corpora", but=["fiction"])
    window.complete()
    said = window.open_draft.notice.message.text()
    assert said.startswith("Scores now compare with fiction.")
    assert "stories.cncorpus is damaged" in said
    assert window.write.live.corpus.name == "fiction"


def test_with_no_sound_corpus_the_draft_is_still_saved(window, qtbot, monkeypatch, tmp_path):
    spoil_starter_corpora(monkeypatch, tmp_path / "corpora")
    Startup(window, lambda: None)
    qtbot.waitUntil(lambda: "is damaged" in window.open_draft.notice.message.text(), timeout=60_000)
    qtbot.keyClicks(window.focusWidget(), "Still. ")
    assert window.close()
    assert window.open_draft.library.latest().body.startswith("Still. ")


def test_an_app_that_was_left_on_study_starts_no_worker(window, start, monkeypatch, tmp_path):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "lab"))
    (earlier := start()).go_to(earlier.study)
    assert earlier.close()
    window.begin_on(None)
    window.warm_up()
    window.complete()
    assert (window.study.isVisible(), window.write.live.is_on) == (True, False)
    assert not multiprocessing.active_children()
    window.go_to(window.write)
    assert window.write.live.is_on


@pytest.mark.parametrize(("name", "screen"), [("a.cnstudy", "study"), ("a.docx", "write")])
def test_a_file_decides_where_the_app_begins(window, name, screen):
    window.begin_on(Path(name))
    assert window.screen_in_view == screen


def imported_by(modules):
    code = f"import sys, {modules}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())


def test_the_first_window_imports_nothing_slow():
    slow = {"pyqtgraph", "markdown_it", "lxml", "scipy", "onnxruntime", "psutil"}
    assert not slow & imported_by("cnstudio.ui.shell.app")


def test_the_write_screen_imports_no_library_of_analysis_or_reports():
    slow = {"docx", "matplotlib", "scipy", "sklearn", "sqlcipher3", "statsmodels"}
    assert not slow & imported_by("cnstudio.ui.write.menus, cnstudio.ui.temperature.ideas")


def test_commands_and_screens_leave_the_models_to_the_worker():
    slow = {"llama_cpp", "nltk", "onnxruntime", "scipy", "sklearn"}
    screens = (f"cnstudio.ui.{name}.screen" for name in ("score_files", "analysis", "study"))
    assert not slow & imported_by(", ".join(["cnstudio.cli.main", "cnstudio.api", *screens]))
