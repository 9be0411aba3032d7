"""Writing and saving, which need no model."""

import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from cnstudio.files.documents import read_document, write_document
from cnstudio.locations import SAMPLE_STORY
from cnstudio.scoring.scores import Scores, Status
from cnstudio.temperature.store import Experiment, list_experiments
from cnstudio.temperature.sweep import Sample, SampleKey, Sweep, draft_ending
from cnstudio.text.normalise import normalise
from cnstudio.write.drafts.library import Library
from cnstudio.write.drafts.schema import LIBRARY_FILE
from tests.support import ROOT, STORY, long_text
from tests.ui.driving import answer, choose, click_row, drop, press, save_to
from tests.ui.typist import keys, type_until_killed

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def stored(tmp_path):
    def stored():
        with closing(sqlite3.connect(tmp_path / "library" / LIBRARY_FILE)) as connection:
            return [body for (body,) in connection.execute("SELECT body FROM drafts")]

    return stored


def test_text_and_cursor_are_there_at_the_next_start(start, qtbot):
    editor = start().write.open_draft.editor
    editor.insertPlainText("😀 <b>one</b>\xa0")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClicks(editor, "two")
    qtbot.keyClick(editor, Qt.Key.Key_Left)

    editor = start().write.open_draft.editor
    editor.undo()
    qtbot.keyClicks(editor, "!")
    assert editor.text() == "😀 <b>one</b>\xa0\u2029\u2029tw!o"
    assert editor.word_count() == 2


def test_steady_typing_is_saved_without_a_pause(start, qtbot, stored):
    editor = start().write.open_draft.editor

    def type_until_saved():
        qtbot.keyClicks(editor, "a")
        return stored() != [""]

    qtbot.waitUntil(type_until_saved)
    assert editor.text().startswith(stored()[0])


@pytest.mark.parametrize("seed", range(3))
def test_a_kill_at_any_moment_keeps_all_that_was_shown_as_saved(tmp_path, seed):
    before = long_text(300).replace("\n\n", "\u2029")
    run = type_until_killed(tmp_path, before, random.Random(seed).uniform(0, 0.6))
    assert run.found.endswith(before)
    kept = run.found.removesuffix(before)
    assert kept == keys(len(kept))
    assert len(kept) >= run.shown_as_saved > 0
    assert not run.recovery_notice


def test_a_second_instance_says_so_and_writes_nothing(start, qtbot, tmp_path, stored):
    open_draft = start().write.open_draft
    qtbot.keyClicks(open_draft.editor, "Mine")
    assert open_draft.autosave.flush()
    script = (
        "from PySide6.QtWidgets import QMessageBox as B; B.exec = lambda box: print(box.text());"
        "import sys; from cnstudio.__main__ import main; sys.exit(main())"
    )
    second = subprocess.run(
        [sys.executable, "-c", script, SAMPLE_STORY],
        env={**os.environ, "CNSTUDIO_HOME": str(tmp_path / "library")},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (second.returncode, "already open" in second.stdout) == (1, True)
    assert stored() == ["Mine"]


def test_a_damaged_library_is_restored_and_the_writer_is_told(start, qtbot, tmp_path):
    window = start()
    qtbot.keyClicks(window.write.editor, "A year of work")
    window.close()
    (tmp_path / "library" / LIBRARY_FILE).write_bytes(b"\xff" * 9000)
    open_draft = start().write.open_draft
    assert open_draft.editor.text() == "A year of work"
    assert open_draft.notice.isVisible()
    assert "restored from the backup" in open_draft.notice.message.text()


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a file that is open")
def test_a_deleted_data_folder_is_written_again(start, qtbot, tmp_path, stored):
    open_draft = start().write.open_draft
    qtbot.keyClicks(open_draft.editor, "Older")
    open_draft.new_draft()
    shutil.rmtree(tmp_path / "library")
    qtbot.keyClicks(open_draft.editor, "Newer")
    qtbot.waitUntil(open_draft.notice.isVisible)
    assert "was deleted or moved" in open_draft.notice.message.text()
    assert (open_draft.autosave.flush(), stored()) == (True, ["Older", "Newer"])

    shutil.rmtree(tmp_path / "library")
    (tmp_path / "library").write_text("in the way")
    qtbot.keyClicks(open_draft.editor, "!")
    assert not open_draft.autosave.flush()
    assert "is gone" in open_draft.alert.message.text()
    assert "safe" not in open_draft.alert.message.text()
    (tmp_path / "library").unlink()
    assert (open_draft.autosave.flush(), stored()) == (True, ["Older", "Newer!"])


def test_a_draft_that_stopped_the_last_start_is_not_opened_again(start, tmp_path, stored):
    with closing(Library(tmp_path / "library")) as library:
        library.create("Too much for it", "heavy")
    start()
    shutil.copytree(tmp_path / "library", tmp_path / "as if killed")
    start().close()
    shutil.copy(tmp_path / "as if killed" / "opening.txt", tmp_path / "library")
    open_draft = start().write.open_draft
    assert "while it was opening “heavy”" in open_draft.notice.message.text()
    assert (open_draft.editor.text(), stored()) == ("", ["Too much for it", ""])
    assert start().write.open_draft.notice.isHidden()


def test_deleting_for_good_reaches_backups_and_experiments(start, tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "library"))
    secret = "My secret diary says that I never did like the bees at all."
    for prompt in (draft_ending(f"{secret}\u2029Since cut."), "Write about a lighthouse."):
        sample = Sample(SampleKey(0, 1.0, 0), 1, "And so on.", 4, True, Scores(Status.TOO_LONG))
        Experiment(Sweep(prompt, "model", continues=secret in prompt), "Model").add(sample)
    screen = start().write
    screen.editor.insertPlainText(secret)
    screen = (window := start()).write  # closing made a backup
    window.sweeps.show(list_experiments()[-1])
    choose(window, "Move to trash")
    choose(window, "Drafts")
    screen.draft_list.tabs.setCurrentIndex(1)
    answer("Delete for good")
    press(screen.draft_list, "Delete for good…")
    assert [each.sweep.prompt for each in list_experiments()] == ["Write about a lighthouse."]
    assert window.sweeps.experiment is None
    files = [file for file in (tmp_path / "library").rglob("*") if file.is_file()]
    assert any(file.parent.name == "backups" for file in files)
    assert not [file for file in files if b"secret diary" in file.read_bytes()]


def test_opening_a_file_keeps_the_draft_and_the_file(start, qtbot, tmp_path):
    open_draft = start().write.open_draft
    qtbot.keyClicks(open_draft.editor, "Salt & <i>honey")
    wrapped = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in STORY.split("\n\n"))
    file = tmp_path / "bees.txt"
    file.write_text(wrapped, newline="\r\n")
    open_draft.open_file(file)
    assert normalise(open_draft.editor.text()).text == STORY
    qtbot.keyClicks(open_draft.editor, "x")

    open_draft.switch_to(open_draft.library.entries("honey")[-1].id)
    assert open_draft.editor.text() == "Salt & <i>honey"
    assert file.read_text() == wrapped


def test_an_unreadable_file_gives_a_message_and_changes_nothing(start, qtbot, tmp_path, stored):
    open_draft = start().write.open_draft
    qtbot.keyClicks(open_draft.editor, "Kept")
    name, cause = "<b>absent.txt", "No such file"
    if os.name == "nt":  # which allows no "<" in a name, and has its own words for the cause
        name, cause = "&lt;absent.txt", "(?i:.*file)"
    open_draft.open_file(tmp_path / name)
    box = open_draft.findChild(QMessageBox)
    assert re.search(f"{name}: {cause}", box.text())
    assert box.textFormat() == Qt.TextFormat.PlainText
    box.close()
    assert (open_draft.editor.text(), stored()) == ("Kept", ["Kept"])


def test_a_full_disk_is_shown_and_loses_nothing(start, qtbot, stored, tmp_path, monkeypatch):
    window = start()
    open_draft = window.write.open_draft
    qtbot.keyClicks(open_draft.editor, "Good. ")
    assert open_draft.autosave.flush()
    database = open_draft.library.storage.database
    database.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be full
    open_draft.editor.insertPlainText(STORY * 20)
    qtbot.waitUntil(open_draft.alert.isVisible)
    assert "is full. The last saved version is safe" in open_draft.alert.message.text()
    assert stored() == ["Good. "]

    answer("Cancel")
    assert not window.close()
    copy = tmp_path / "rescued.txt"
    save_to(monkeypatch, copy)
    open_draft.alert.button.click()
    copy.unlink()
    answer("Save a copy")
    assert open_draft.may_leave()
    assert normalise(copy.read_text()).text == "Good. " + STORY * 20

    database.execute("PRAGMA max_page_count = 100000")
    qtbot.waitUntil(open_draft.alert.isHidden, timeout=20_000)
    assert stored() == [open_draft.editor.text()]


def test_half_an_emoji_does_not_stop_saving(start, stored):
    open_draft = start().write.open_draft
    open_draft.editor.insertPlainText("a😀b")
    cursor = open_draft.editor.textCursor()
    cursor.setPosition(2)
    cursor.insertText("x")
    assert open_draft.autosave.flush()
    assert [character for character in stored()[0] if character in "axb"] == list("axb")


def test_paragraph_spacing_survives_editing(start, qtbot):
    editor = start().write.open_draft.editor
    spacing = editor.textCursor().blockFormat().bottomMargin()
    editor.insertPlainText("one\ntwo")
    editor.selectAll()
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Backspace, Qt.Key.Key_Return, Qt.Key.Key_Return):
        qtbot.keyClick(editor, key)
        assert editor.textCursor().blockFormat().bottomMargin() == spacing > 0


def test_pasting_keeps_paragraphs_and_line_breaks_apart(start):
    editor = start().write.editor
    for pasted, expected in [
        ("one\r\ntwo", "one\u2029two"),
        ("one\nwrapped\n\ntwo", "one\u2028wrapped\u2029two"),
    ]:
        QApplication.clipboard().setText(pasted)
        editor.selectAll()
        editor.paste()
        assert editor.text() == expected
    editor.selectAll()
    editor.cut()
    editor.paste()
    assert editor.text() == expected
    QApplication.clipboard().clear()


def test_a_file_dropped_on_the_text_opens_and_is_exported_again(
    start, qtbot, tmp_path, monkeypatch
):
    window, text = start(), "# Bees\u2029They <b>came</b> 😀\u2028and *stayed*."
    write_document(tmp_path / "in.docx", text)
    drop(window.write.editor.viewport(), tmp_path / "in.docx")
    qtbot.waitUntil(lambda: window.write.editor.text() == text)
    assert window.write.header.title.text() == "in"
    for suffix in (".txt", ".md", ".docx"):
        save_to(monkeypatch, tmp_path / f"v1.2{suffix}")
        choose(window, "Export the text…")
        assert read_document(tmp_path / f"v1.2{suffix}") == text


def test_an_export_asks_before_it_replaces_a_file_by_adding_a_suffix(start, tmp_path, monkeypatch):
    window = start()
    (tmp_path / "novel.md").write_text("Precious")
    save_to(monkeypatch, tmp_path / "novel", "Markdown (*.md)")
    answer("Cancel")
    choose(window, "Export the text…")
    assert (tmp_path / "novel.md").read_text() == "Precious"


def test_a_text_past_the_limit_is_refused(start, tmp_path, stored):
    open_draft = start().write.open_draft
    (tmp_path / "long.txt").write_text("word " * 400_001)
    open_draft.open_file(tmp_path / "long.txt")
    box = open_draft.findChild(QMessageBox)
    assert "limit of 2,000,000 characters" in box.text()
    box.close()
    assert stored() == [""]


def test_the_library_searches_renames_duplicates_and_trashes(start, qtbot, stored):
    window = start()
    screen, draft_list = window.write, window.write.draft_list

    def titles():
        return [draft_list.list.item(row).text() for row in range(draft_list.list.count())]

    screen.editor.insertPlainText("The café’s <b>bees</b> & co")
    choose(window, "New draft")
    qtbot.keyClicks(screen.editor, "Gulls")
    choose(window, "Drafts")
    assert titles() == ["Gulls", "The café’s <b>bees</b> & co"]

    draft_list.search.setText("CAFE\u0301'S")
    qtbot.waitUntil(lambda: len(titles()) == 1)
    click_row(qtbot, draft_list.list, 0)
    assert screen.editor.textCursor().selectedText() == "café’s"
    assert screen.header.title.text() == "The café’s <b>bees</b> && co"
    draft_list.search.clear()
    answer("Honey")
    press(draft_list, "Rename…")
    press(draft_list, "Duplicate")
    screen.editor.insertPlainText("Copied: ")
    assert titles() == ["Honey (copy)", "Gulls", "Honey"]

    press(draft_list, "Trash")
    assert (titles(), screen.open_draft.title()) == (["Gulls", "Honey"], "Honey")
    draft_list.tabs.setCurrentIndex(1)
    press(draft_list, "Put back")
    assert screen.editor.text().startswith("Copied: ")
    choose(window, "Move to trash")
    answer("Cancel")
    press(draft_list, "Delete for good…")
    assert len(stored()) == 3
    answer("Delete for good")
    press(draft_list, "Delete for good…")
    assert (len(stored()), titles(), draft_list.note.text()) == (2, [], "The trash is empty.")


def test_find_and_replace(start, qtbot):
    window = start()
    editor, bar = window.write.editor, window.write.find_bar
    original = "😀 Bee, bees and 👩‍👩‍👧 bee’s.\u2029A (bee)"
    editor.insertPlainText(original)
    qtbot.keyClick(editor, "f", Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(bar.query, "bee")
    assert bar.tally.text() == "1 of 4"
    assert [each.cursor.selectedText() for each in editor.extraSelections()] == ["Bee"] + [
        "bee"
    ] * 3
    qtbot.keyClick(bar.query, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert bar.tally.text() == "4 of 4"

    bar.whole_words.click()
    bar.replacement.setText("\\1 bee 🐝")
    press(bar, "Replace")
    assert editor.text() == original.replace("(bee)", "(\\1 bee 🐝)")
    editor.undo()
    bar.match_case.click()
    bar.replacement.setText("wasp")
    press(bar, "Replace all")
    assert editor.text() == "😀 Bee, bees and 👩‍👩‍👧 wasp’s.\u2029A (wasp)"
    assert bar.tally.text() == "2 replaced"
    editor.undo()
    assert editor.text() == original

    qtbot.keyClick(bar.query, Qt.Key.Key_Escape)
    assert (bar.isVisible(), editor.hasFocus(), editor.extraSelections()) == (False, True, [])


def test_the_font_size_is_remembered_and_is_no_edit(start, qtbot):
    window = start()
    usual = window.write.editor.font().pointSizeF()
    for _ in range(2):
        qtbot.keyClick(window.write.editor, "=", Qt.KeyboardModifier.ControlModifier)
    assert not window.write.editor.document().isUndoAvailable()
    window = start()
    assert window.write.editor.font().pointSizeF() == pytest.approx(usual * 1.2)
    choose(window, "Usual size")
    assert window.write.editor.font().pointSizeF() == pytest.approx(usual)
