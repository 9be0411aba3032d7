"""The window opens with the draft alone, and the rest follows."""

import subprocess
import sys
from contextlib import closing

import pytest

from cnstudio.drafts.library import Library
from cnstudio.ui.opening import Opening
from cnstudio.ui.window import Window
from tests.support import ROOT, SHORT_STORY, long_text


@pytest.fixture
def bare(app, qtbot, tmp_path):
    with closing(Library(tmp_path)) as library:
        library.create(long_text(12).replace("\n\n", "\u2029"))
        window = Window(library, bare=True)
        window.resize(1280, 730)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        yield window
        assert window.close()
        window.deleteLater()


def test_keys_typed_before_the_rest_arrives_stay_where_they_are(bare, qtbot):
    editor, done = bare.desk.editor, []
    editor.go_to(len(editor.text()) // 2)
    qtbot.keyClicks(bare.focusWidget(), "Early")
    before = editor.selection(), editor.verticalScrollBar().value(), editor.width()
    Opening(bare, lambda: done.append(True))
    qtbot.waitUntil(lambda: bool(done), timeout=60_000)
    assert (editor.selection(), editor.verticalScrollBar().value(), editor.width()) == before
    qtbot.keyClicks(bare.focusWidget(), " and late")
    assert "Early and late" in editor.text()
    editor.selectAll()
    editor.insertPlainText(SHORT_STORY)
    qtbot.waitUntil(lambda: bare.write.side.panel.scores is not None, timeout=120_000)
    assert bare.write.side.panel.scores.words == len(SHORT_STORY.split())


def test_closing_before_the_rest_arrives_keeps_the_keys(bare, qtbot):
    qtbot.keyClicks(bare.focusWidget(), "Early. ")
    assert bare.close()
    assert bare.desk.library.latest().body.startswith("Early. ")


def test_a_screen_chosen_meanwhile_is_shown(bare):
    bare.rail.buttons.button(2).click()
    bare.furnish()
    assert bare.screens.currentWidget() is bare.score_files


def test_the_bare_window_imports_nothing_slow():
    slow = {"pyqtgraph", "markdown_it", "lxml", "scipy", "pandas", "onnxruntime", "psutil"}
    code = (
        "import sys, cnstudio.imports; cnstudio.imports.import_lightly('sqlite_utils');"
        "import cnstudio.ui.app; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not slow & set(loaded)
