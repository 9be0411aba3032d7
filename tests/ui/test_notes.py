"""The notes in the text and in their list, on a real worker. The story is model-written."""

import html

from PySide6.QtCore import Qt

from cnstudio.write.notes.results import Kind
from tests.ui.driving import PATIENCE_MS, choose, click_row, press, settled
from tests.ui.test_revising import hover, report

STORY = (
    "😀 Ines opened the <b>shed</b> and went white as a sheet. The goat had eaten the tax return. "
    "Her blood ran cold, since he had started on the passports."
)
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def noted(qtbot, window):
    qtbot.waitUntil(lambda: window.write.notes.is_current, timeout=PATIENCE_MS)
    return [note.text for note in window.write.notes_tab.list.notes]


def with_stock_phrases_alone(start, qtbot):
    window = start()
    for kind, switch in window.write.notes.switches.items():
        switch.setChecked(kind is Kind.STOCK_PHRASE)
    window.write.editor.insertPlainText(STORY)
    first, second = noted(qtbot, window)
    assert ("white as a sheet" in first, "blood ran cold" in second) == (True, True)
    return window, first, second


def selected(window):
    return window.write.editor.textCursor().selectedText()


def test_notes_are_drawn_explained_clicked_and_stepped_through(start, qtbot):
    window, first, second = with_stock_phrases_alone(start, qtbot)
    editor, tab = window.write.editor, window.write.notes_tab
    assert tab.isVisible()
    assert [each.cursor.selectedText() for each in editor.extraSelections()] == [first, second]
    assert tab.list.notes[0].message in html.unescape(hover(editor, STORY.index("as a sheet")))

    click_row(qtbot, tab.list, 1)
    assert (selected(window), editor.hasFocus()) == (second, True)
    stepped = []
    for modifiers in (CONTROL, CONTROL, CONTROL | SHIFT):
        qtbot.keyClick(editor, "J", modifiers)
        stepped.append(selected(window))
    assert stepped == [first, second, first]

    # Straight after an edit, before any new notes have come.
    editor.insertPlainText("screamed 🐐")
    qtbot.keyClick(editor, "J", CONTROL)
    assert selected(window) == second
    assert noted(qtbot, window) == [second]

    choose(window, "Notes in the text")
    assert editor.extraSelections() == []


def test_a_dismissed_note_stays_away_in_that_draft(start, qtbot, tmp_path, monkeypatch):
    window, first, second = with_stock_phrases_alone(start, qtbot)
    editor = window.write.editor
    editor.go_to(STORY.index("as a sheet"))
    qtbot.keyClick(editor, "D", CONTROL)
    assert noted(qtbot, window) == [second]
    editor.go_to(0)
    editor.insertPlainText("It was Tuesday. ")
    assert noted(qtbot, window) == [second]
    page = report(qtbot, window, monkeypatch, tmp_path / "report.html")
    assert (f"“{first}”" in page, f"“{second}”" in page) == (False, True)
    assert page.index(f"“{second}”") < page.index("Percentiles are among")
    assert ("Stock phrase: 1" in page, "Echo: not shown" in page) == (True, True)
    (switch := window.write.notes.switches[Kind.STOCK_PHRASE]).setChecked(False)
    page = report(qtbot, window, monkeypatch, tmp_path / "filtered.html")
    assert (f"“{second}”" in page, "Stock phrase: not shown" in page) == (False, True)
    switch.setChecked(True)

    window = start()
    assert noted(qtbot, window) == [second]
    window.write.notes_tab.next.trigger()
    press(window.write.notes_tab, "Dismiss")
    assert "dismissed or filtered out" in window.write.notes_tab.nothing.text()
    window.write.notes_tab.bring_back.trigger()
    assert noted(qtbot, window) == [first, second]

    window.write.notes.dismiss(window.write.notes.shown[0])
    choose(window, "New draft")
    window.write.editor.insertPlainText(STORY)
    settled(qtbot, window)
    assert noted(qtbot, window) == [first, second]


def test_an_edited_sentence_is_noted_and_marked_before_the_scores_come(start, qtbot):
    window, first, second = with_stock_phrases_alone(start, qtbot)
    screen, early = window.write, []
    choose(window, "Surprise")
    qtbot.waitUntil(lambda: screen.layers.marks is not None, timeout=PATIENCE_MS)

    def look():
        text, notes = screen.editor.text(), screen.notes.shown
        words = {text[word.start : word.end] for word in screen.layers.marks.words}
        early.append((screen.live.draft, [text[note.start : note.end] for note in notes], words))

    screen.live.sentence_read.connect(look)
    screen.editor.go_to(STORY.index(". Her blood"))
    screen.editor.insertPlainText(" in the blink of an eye")
    qtbot.waitUntil(lambda: bool(early), timeout=PATIENCE_MS)
    scores, notes, words = early[0]
    assert scores is None
    assert (notes[0], notes[1].endswith("blink of an eye"), notes[2]) == (first, True, second)
    assert {"Ines", "blink", "passports"} <= words
