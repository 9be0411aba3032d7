"""Writing and saving, which need no model."""

import os
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from cnstudio.drafts.library import LIBRARY_FILE, Library
from cnstudio.text.normalise import normalise
from tests.support import ROOT, STORY

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def stored(tmp_path):
    def stored():
        with closing(sqlite3.connect(tmp_path / "library" / LIBRARY_FILE)) as connection:
            return [body for (body,) in connection.execute("SELECT body FROM drafts")]

    return stored


def test_text_and_cursor_are_there_at_the_next_start(start, qtbot):
    editor = start().write.desk.editor
    editor.insertPlainText("😀 <b>one</b>\xa0")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClicks(editor, "two")
    qtbot.keyClick(editor, Qt.Key.Key_Left)

    editor = start().write.desk.editor
    editor.undo()
    qtbot.keyClicks(editor, "!")
    assert editor.text() == "😀 <b>one</b>\xa0\u2029\u2029tw!o"
    assert editor.word_count() == 2


def test_steady_typing_is_saved_without_a_pause(start, qtbot, stored):
    editor = start().write.desk.editor

    def type_until_saved():
        qtbot.keyClicks(editor, "a")
        return stored() != [""]

    qtbot.waitUntil(type_until_saved)
    assert editor.text().startswith(stored()[0])


def test_saved_text_survives_the_app_being_killed(tmp_path):
    script = """
        import psutil
        from PySide6.QtWidgets import QApplication
        from cnstudio.drafts.library import Library
        from cnstudio.locations import home_folder
        from cnstudio.ui.window import Window
        app = QApplication([])
        window = Window(Library(home_folder()))
        desk = window.write.desk
        desk.editor.insertPlainText("Unfinished sent")
        desk.autosave.changed.connect(lambda: psutil.Process().kill())
        app.exec()
    """
    environment = {**os.environ, "CNSTUDIO_HOME": str(tmp_path)}
    command = [sys.executable, "-c", textwrap.dedent(script)]
    assert subprocess.run(command, env=environment, cwd=ROOT, timeout=60).returncode != 0
    with closing(Library(tmp_path)) as library:
        assert library.latest().body == "Unfinished sent"


def test_opening_a_file_keeps_the_draft_and_the_file(start, qtbot, tmp_path):
    desk = start().write.desk
    qtbot.keyClicks(desk.editor, "Salt & <i>honey")
    wrapped = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in STORY.split("\n\n"))
    file = tmp_path / "bees.txt"
    file.write_text(wrapped, newline="\r\n")
    desk.open_file(file)
    assert normalise(desk.editor.text()).text == STORY
    qtbot.keyClicks(desk.editor, "x")

    desk.drafts_menu.aboutToShow.emit()
    drafts = [action for action in desk.drafts_menu.actions() if action.isCheckable()]
    assert [action.text() for action in drafts] == ["bees", "Salt && <i>honey"]
    drafts[1].trigger()
    assert desk.editor.text() == "Salt & <i>honey"
    assert file.read_text() == wrapped


def test_an_unreadable_file_gives_a_message_and_changes_nothing(start, qtbot, tmp_path, stored):
    desk = start().write.desk
    qtbot.keyClicks(desk.editor, "Kept")
    desk.open_file(tmp_path / "<b>absent.txt")
    box = desk.findChild(QMessageBox)
    assert ("No such file" in box.text(), box.textFormat()) == (True, Qt.TextFormat.PlainText)
    box.close()
    assert (desk.editor.text(), stored()) == ("Kept", ["Kept"])


def answer(button_text):
    def press():
        buttons = QApplication.activeModalWidget().buttons()
        next(button for button in buttons if button_text in button.text()).click()

    QTimer.singleShot(0, press)


def test_a_full_disk_is_shown_and_loses_nothing(start, qtbot, stored, tmp_path, monkeypatch):
    window = start()
    desk = window.write.desk
    qtbot.keyClicks(desk.editor, "Good. ")
    assert desk.autosave.flush()
    database = desk._library._database
    database.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be full
    desk.editor.insertPlainText(STORY * 20)
    qtbot.waitUntil(desk.alert.isVisible)
    assert "disk is full" in desk.alert_text.text()
    assert stored() == ["Good. "]

    answer("Cancel")
    assert not window.close()
    copy = tmp_path / "rescued.txt"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(copy), ""))
    answer("Save a copy")
    assert desk.may_leave()
    assert normalise(copy.read_text()).text == "Good. " + STORY * 20

    database.execute("PRAGMA max_page_count = 100000")
    qtbot.waitUntil(desk.alert.isHidden, timeout=20_000)
    assert stored() == [desk.editor.text()]


def test_half_an_emoji_does_not_stop_saving(start, stored):
    desk = start().write.desk
    desk.editor.insertPlainText("a😀b")
    cursor = desk.editor.textCursor()
    cursor.setPosition(2)
    cursor.insertText("x")
    assert desk.autosave.flush()
    assert [character for character in stored()[0] if character in "axb"] == list("axb")


def test_paragraph_spacing_survives_editing(start, qtbot):
    editor = start().write.desk.editor
    spacing = editor.textCursor().blockFormat().bottomMargin()
    editor.insertPlainText("one\ntwo")
    editor.selectAll()
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Backspace, Qt.Key.Key_Return, Qt.Key.Key_Return):
        qtbot.keyClick(editor, key)
        assert editor.textCursor().blockFormat().bottomMargin() == spacing > 0
