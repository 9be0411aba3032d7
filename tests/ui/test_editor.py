"""Emphasis, spelling, punctuation and the editor's look, which need no model."""

import random
import re

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QTextOption
from PySide6.QtWidgets import QApplication, QFontComboBox, QMenu

from cnstudio.files.documents import read_styled
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled
from cnstudio.ui.widgets.pdf_file import pdf_file
from cnstudio.ui.widgets.theme import DARK, LIGHT, current_theme
from cnstudio.ui.write.text.document import emphasis_between
from cnstudio.ui.write.text.editor import Editor
from tests.ui.driving import answer, choose, press, save_to

pytestmark = pytest.mark.usefixtures("no_models")
CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def editor(app, qtbot):
    qtbot.addWidget(editor := Editor())
    yield editor
    QApplication.clipboard().clear()


def test_emphasis_is_kept_through_a_restart_a_snapshot_and_an_export(
    start, qtbot, tmp_path, monkeypatch
):
    editor = start().write.editor
    editor.insertPlainText("😀 a ")
    for keys in ("very", " odd day"):
        qtbot.keyClick(editor, "i", CTRL)
        qtbot.keyClicks(editor, keys)
    editor.go_to(9, 12)
    qtbot.keyClick(editor, "b", CTRL)
    expected = Styled.of([("😀 a ", 0), ("very", ITALIC), (" ", 0), ("odd", BOLD), (" day", 0)])

    screen = (window := start()).write
    assert screen.editor.styled() == expected
    assert screen.live.request().text == "😀 a very odd day"  # all that scores and notes see
    answer("With stress")
    screen.versions.name()
    screen.editor.selectAll()
    choose(window, "Italics")
    assert {kind & ITALIC for _, kind in screen.editor.styled().pieces()} == {ITALIC}
    screen.versions.restore(screen.versions.all[1])
    assert screen.editor.styled() == expected
    save_to(monkeypatch, tmp_path / "out.odt")
    choose(window, "Export the text…")
    assert read_styled(tmp_path / "out.odt").text == expected


def test_what_is_saved_is_what_qt_shows_after_any_edits(editor):
    rng = random.Random(0)
    editor.load(1, Styled.of([("One 😀 two", ITALIC), ("\u2029# Three\u2029", 0), ("four", BOLD)]))
    other = Styled.of([("One", BOLD), ("\u2029", 0), ("🐝 five", ITALIC), ("\u2029four", 0)])
    edits = [
        lambda: editor.insertPlainText(rng.choice(["", "a", "😀", "b\nc"])),
        lambda: editor.toggle_emphasis(rng.choice([ITALIC, BOLD])),
        *(editor.undo, editor.redo, editor.cut, editor.paste),
    ]
    for _ in range(400):
        for _ in range(rng.randrange(1, 4)):
            editor.go_to(*sorted(rng.choices(range(len(editor.text()) + 1), k=2)))
            rng.choice(edits)()
        shown = emphasis_between(editor.document(), 0, editor.document().characterCount())
        assert editor.styled() == Styled(
            editor.document().toRawText(), editor.typed.by_code_point(shown)
        )
        if rng.random() < 0.1:
            editor.change_to(other)
            assert editor.styled() == other


def test_a_paste_keeps_italics_and_bold_and_nothing_else(editor):
    data = QMimeData()
    data.setText("A 😀 very odd\r\nday")
    data.setHtml('<p style="color: red">A 😀 <i>very odd</i><img src="x.png"></p><p><b>day</b></p>')
    QApplication.clipboard().setMimeData(data)
    editor.paste()
    expected = Styled.of([("A 😀 ", 0), ("very odd", ITALIC), ("\u2029", 0), ("day", BOLD)])
    assert editor.styled() == expected
    assert "ff0000" not in editor.toHtml()
    editor.selectAll()
    editor.cut()
    assert "<i>very odd</i>" in QApplication.clipboard().mimeData().html()
    editor.paste()
    assert editor.styled() == expected


def test_smart_quotes_can_be_undone_and_turned_off_and_tab_stays_in_the_text(start, qtbot):
    editor = (window := start()).write.editor
    qtbot.keyClick(editor, Qt.Key.Key_Tab)
    qtbot.keyClicks(editor, '"So--it')
    (dead_key := QInputMethodEvent()).setCommitString("'")
    QApplication.sendEvent(editor, dead_key)
    qtbot.keyClicks(editor, 's"')
    assert (editor.text(), editor.hasFocus()) == ("\t“So—it’s”", True)
    editor.undo()
    assert editor.text() == '\t“So—it’s"'
    qtbot.keyClick(editor, Qt.Key.Key_Tab, CTRL)
    assert not editor.hasFocus()
    choose(window, "Smart quotes and dashes")
    qtbot.keyClicks(editor := start().write.editor, "'--")
    assert editor.text().endswith("\"'--")


def test_undo_survives_a_change_of_draft(start, qtbot):
    open_draft = start().write.open_draft
    editor, first = open_draft.editor, open_draft.draft.id
    qtbot.keyClicks(editor, "Kept")
    editor.replace([(0, 4, "Regretted")])
    open_draft.new_draft()
    editor.undo()
    assert editor.text() == ""
    qtbot.keyClicks(editor, "Other")
    open_draft.switch_to(first)
    qtbot.wait(20)
    assert open_draft.autosave.saved
    editor.undo()
    assert editor.text() == "Kept"
    assert start().write.editor.text() == "Kept"


def test_spelling(start, qtbot):
    def marked():
        window.write.spelling.refresh()
        return [each.cursor.selectedText() for each in window.write.editor.extraSelections()]

    def pick(index, entry):
        editor = window.write.editor
        place = editor.cursorRect(editor.cursor_over(index, index)).center() + QPoint(1, 0)
        editor.customContextMenuRequested.emit(place)
        menu = next(filter(QMenu.isVisible, editor.findChildren(QMenu)))
        next(action for action in menu.actions() if action.text() == entry).trigger()
        menu.close()

    window = start()
    window.write.editor.insertPlainText("😀 Snorf recieved the colour of tomorro")
    choose(window, "US or UK English")
    assert marked() == ["Snorf", "recieved"]
    choose(window, "US English")
    assert marked() == ["Snorf", "recieved", "colour"]  # the last is still being typed
    pick(10, "received")
    pick(4, "Add “Snorf” to my dictionary")
    choose(window, "UK English")
    window = start()
    assert window.write.editor.text() == "😀 Snorf received the colour of tomorro"
    assert marked() == ["tomorro"]
    answer("tomorro")
    choose(window, "My dictionary…")
    assert marked() == ["Snorf"]
    choose(window, "Off")
    assert marked() == []


def test_the_font_and_the_theme_are_remembered(start):
    choose(window := start(), "Dark")
    choose(window, "Font…")
    fonts = window.findChild(QFontComboBox)
    fonts.setCurrentIndex((fonts.currentIndex() + 1) % fonts.count())
    family = fonts.currentFont().family()
    press(window, "Done")
    editor = (window := start()).write.editor
    assert (current_theme(), editor.document().defaultFont().families()[0]) == (DARK, family)
    choose(window, "As the system")
    assert current_theme() == LIGHT


def test_write_fits_beside_a_word_processor(start, qtbot):
    screen = (window := start()).write
    for button in window.rail.buttons.buttons():  # no screen that was seen may hold it open
        button.click()
        qtbot.wait(20)
    window.go_to(screen)
    screen.find_bar.open()
    window.resize(680, 700)
    for panel in (screen.sidebar, screen.draft_list):
        screen.show_drafts.setChecked(panel is screen.draft_list)
        qtbot.wait(50)
        assert (window.width(), window.height(), panel.isVisible()) == (680, 700, True)
        assert panel.y() > screen.editor.height() >= 100
        assert screen.open_draft.minimumSizeHint().width() <= screen.editor.width() == panel.width()
    window.resize(1366, 700)
    qtbot.wait(50)
    assert screen.draft_list.x() < screen.open_draft.x() < screen.sidebar.x()
    assert screen.sidebar.isVisible()


def test_a_very_long_word_is_wrapped_anywhere_and_no_other_draft_is(editor):
    editor.load(1, Styled("a" * 200_000))
    assert editor.document().defaultTextOption().wrapMode() == QTextOption.WrapMode.WrapAnywhere
    editor.load(2, Styled("Words."))
    assert editor.document().defaultTextOption().wrapMode() != QTextOption.WrapMode.WrapAnywhere
    QApplication.clipboard().setText("b" * 9000)  # a longer one is refused
    editor.paste()
    assert editor.document().defaultTextOption().wrapMode() == QTextOption.WrapMode.WrapAnywhere


def test_a_line_of_endless_spaces_opens(editor):
    editor.show()
    editor.load(1, Styled("a" + " " * 70_000 + "b"))
    assert (editor.text().split(), len(editor.text())) == (["a", "b"], 10_002)


def test_only_what_is_in_view_counts_as_visible_while_a_book_is_laid_out(editor):
    editor.show()
    editor.load(1, Styled("\u2029".join(["A short paragraph."] * 4000)))
    for height in range(300, 360, 4):
        editor.resize(600, height)
        start, end = editor.visible_span()
        assert start == 0 < end < 500


def test_a_pdf_keeps_each_heading_with_its_chart(app, tmp_path):
    chart = '<p><img src="none.png" width="300" height="460"></p>'
    page = "".join(f"<h2>Heading {n}</h2>{chart}<p>Caption {n}</p>" for n in range(6))
    (file := tmp_path / "report.pdf").write_bytes(pdf_file(page))
    pages = [re.findall("Heading|Caption", page.extract_text()) for page in PdfReader(file).pages]
    assert len(pages) > 2
    assert all(words[-1] == "Caption" for words in pages)


def test_news_of_a_draft_goes_with_it_and_a_warning_stays(start, tmp_path, monkeypatch):
    draft = start().write.open_draft
    save_to(monkeypatch, tmp_path / "out.txt")
    draft.export()
    assert "out.txt" in draft.notice.message.text()
    draft.new_draft()
    assert draft.notice.isHidden()
    draft.announce("The drafts could not be backed up.")
    draft.new_draft()
    assert draft.notice.isVisible()
    draft.notice.button.setFocus()
    draft.notice.button.click()
    assert (draft.notice.isVisible(), draft.editor.hasFocus()) == (False, True)


def test_the_number_replaced_stays_on_show(start, qtbot):
    screen = start().write
    screen.editor.insertPlainText("A cat and a cat.")
    screen.find_bar.open("cat")
    screen.find_bar.replacement.setText("cats")
    screen.find_bar.replace_all()
    marked = screen.editor.extraSelections
    qtbot.waitUntil(lambda: [each.cursor.selectedText() for each in marked()] == ["cat"] * 2)
    assert screen.find_bar.tally.text() == "2 replaced"
