"""The window opens with the draft alone, and the rest follows."""

import subprocess
import sys
from contextlib import closing

import pytest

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


def imported_by(modules):
    code = f"import sys, {modules}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())


def test_the_first_window_imports_nothing_slow():
    slow = {"pyqtgraph", "markdown_it", "lxml", "scipy", "onnxruntime", "psutil"}
    assert not slow & imported_by("cnstudio.ui.shell.app")


def test_the_write_screen_imports_no_library_of_analysis_or_reports():
    slow = {"docx", "matplotlib", "scipy", "sklearn", "sqlcipher3", "statsmodels"}
    assert not slow & imported_by("cnstudio.ui.write.menus, cnstudio.ui.temperature.ideas")
