"""A long text is laid out between events, and the reader keeps their place in it."""

import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cnstudio.files.documents.styled import ITALIC, Styled
from cnstudio.ui.widgets.theme import choose_theme
from cnstudio.ui.write.text.editor import Editor

CTRL = Qt.KeyboardModifier.ControlModifier
BOOK = "\u2029".join(f"{n} 😀 " + "The ferry left and came back. " * 8 for n in range(600))
LATE = BOOK.index("\u2029500 ") + 1


@pytest.fixture
def editor(app, qtbot):
    blink = QApplication.cursorFlashTime()
    qtbot.addWidget(editor := Editor())
    editor.resize(900, 500)
    editor.show()
    editor.load(1, Styled(BOOK), LATE)
    editor.go_to(LATE)
    in_view(qtbot, editor)
    yield editor
    in_view(qtbot, editor)
    assert QApplication.cursorFlashTime() == blink
    QApplication.clipboard().clear()


def in_view(qtbot, editor):
    qtbot.waitUntil(editor.updatesEnabled)
    return range(*editor.visible_span())


def is_end_laid_out(editor):
    return editor.document().lastBlock().layout().lineCount() > 0


def test_the_first_line_in_view_stays_through_a_new_size_or_theme(editor, qtbot):
    first = in_view(qtbot, editor)[0]
    editor.set_zoom(150)
    assert not is_end_laid_out(editor)
    assert abs(in_view(qtbot, editor)[0] - first) < 80
    width = editor.lineWrapColumnOrWidth()
    editor.resize(500, 500)
    qtbot.waitUntil(lambda: editor.lineWrapColumnOrWidth() < width)
    assert LATE in (shown := in_view(qtbot, editor))
    font = editor.font()
    for theme in ("dark", "system"):
        choose_theme(theme)
        assert (in_view(qtbot, editor), editor.font()) == (shown, font)


def test_a_draft_opens_at_its_cursor(editor, qtbot):
    editor.load(2, Styled("Short."))
    assert editor.visible_span() == (0, 6)
    editor.load(1, Styled(BOOK), 100_000)
    assert not is_end_laid_out(editor)
    assert editor.selection()[0] in in_view(qtbot, editor)


def test_a_large_edit_is_one_undo_and_keys_need_not_wait_for_its_layout(editor, qtbot):
    editor.replace([(0, 1, "A"), (len(BOOK) - 1, len(BOOK), "Z")])
    assert not is_end_laid_out(editor)
    qtbot.keyClicks(editor, "x")
    assert editor.text() == f"A{BOOK[1:LATE]}x{BOOK[LATE:-1]}Z"
    assert LATE in range(*editor.visible_span())
    qtbot.keyClick(editor, "z", CTRL)
    qtbot.keyClick(editor, "z", CTRL)
    assert (editor.text(), is_end_laid_out(editor)) == (BOOK, False)
    assert editor.selection()[0] in in_view(qtbot, editor)


def right_click(editor):
    return {each.text().partition("\t")[0]: each for each in editor.context_menu().actions()}


def test_the_right_click_menu_edits_as_the_keys_do(editor, qtbot):
    editor.replace([(0, 1, "A"), (len(BOOK) - 1, len(BOOK), "Z")])
    for title, text in (("&Undo", BOOK), ("&Redo", f"A{BOOK[1:-1]}Z")):
        in_view(qtbot, editor)
        right_click(editor)[title].trigger()
        assert (editor.text(), is_end_laid_out(editor)) == (text, False)
    editor.go_to(0, 1)
    right_click(editor)["&Delete"].trigger()
    assert editor.text() == f"{BOOK[1:-1]}Z"
    editor.go_to(0, 1)
    editor.set_read_only(True)
    possible = {title for title, action in right_click(editor).items() if action.isEnabled()}
    assert possible == {"", "&Copy", "Select &all"}


def test_a_long_paste_shows_its_end(editor, qtbot):
    QApplication.clipboard().setText(BOOK.replace("\u2029", "\n\n"))
    editor.paste()
    assert editor.text() == BOOK[:LATE] + BOOK + BOOK[LATE:]
    assert LATE + len(BOOK) in in_view(qtbot, editor)
    editor.undo()
    assert editor.text() == BOOK


def test_whatever_comes_during_a_layout_all_can_be_undone(editor, qtbot):
    rng = random.Random(0)
    acts = [
        lambda: editor.change_to(Styled(BOOK[: rng.choice([5, 70_000, None])])),
        lambda: editor.go_to(*sorted(rng.choices(range(len(BOOK)), k=2))),
        lambda: editor.toggle_emphasis(ITALIC),
        lambda: editor.set_zoom(rng.choice([80, 100])),
        lambda: qtbot.keyClick(editor, rng.choice([Qt.Key.Key_A, Qt.Key.Key_Down])),
        lambda: qtbot.wait(15),
        *(editor.undo, editor.redo),
    ]
    for _ in range(80):
        rng.choice(acts)()
        assert editor.document().isLayoutEnabled()
    while editor.document().isUndoAvailable():
        editor.undo()
    assert editor.styled() == Styled(BOOK)
