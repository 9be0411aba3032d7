"""Writing elsewhere and checking here."""

import subprocess
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from cnstudio.files.documents import read_document, read_styled, write_document
from cnstudio.files.documents.styled import ITALIC, Styled
from tests.files.revised_book import TEXT, comments_in, parts_of, revised_book
from tests.office import needs_office, office_command
from tests.ui.driving import PATIENCE_MS, answer, choose, press, save_to

FIRST = "# Bees\u2029They came in May.\u2029They left."
SECOND = Styled(
    "# Bees\u2029They came in June 😀.\u2029They left.", bytes(20) + bytes([ITALIC]) * 4
)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "own").mkdir()
    write_document(file := tmp_path / "own" / "book.docx", FIRST)
    return file


def link(window, monkeypatch, file):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    choose(window, "Link a file…")
    return window.write.open_draft


def versions(open_draft):
    return list(open_draft.library.history.every_version(open_draft.draft.id))[1:]


@pytest.mark.usefixtures("no_models")
def test_a_linked_draft_follows_its_file_until_it_is_detached(start, qtbot, monkeypatch, file):
    open_draft = link(window := start(), monkeypatch, file)
    editor = open_draft.editor
    QApplication.clipboard().setText("pasted")
    editor.go_to(7, 11)
    qtbot.keyClicks(editor, "x\t\r")
    for entry in ("Paste", "Cut", "Bold", "Undo"):
        choose(window, entry)
    editor.replace([(0, 1, "x")])
    assert editor.styled() == Styled(FIRST)
    assert "cannot be edited here" in open_draft.link.message.text()

    write_document(file, SECOND)
    qtbot.waitUntil(lambda: editor.styled() == SECOND, timeout=PATIENCE_MS)
    editor.undo()
    assert (editor.styled(), versions(open_draft)) == (SECOND, [FIRST, SECOND.text])

    window.close()
    write_document(file, third := f"{FIRST} For good.")
    open_draft = (window := start()).write.open_draft
    qtbot.waitUntil(lambda: open_draft.editor.text() == third, timeout=PATIENCE_MS)
    assert versions(open_draft) == [FIRST, SECOND.text, third]
    press(open_draft, "Detach")
    qtbot.keyClicks(open_draft.editor, "x")
    open_draft = start().write.open_draft
    assert (len(open_draft.editor.text()), open_draft.link.isVisible()) == (len(third) + 1, False)
    assert read_document(file) == third


@pytest.mark.usefixtures("no_models")
def test_a_file_that_was_moved_is_found_again(start, qtbot, monkeypatch, file, tmp_path):
    open_draft = link(start(), monkeypatch, file)
    write_document(moved := file.rename(tmp_path / "moved.docx"), SECOND)
    qtbot.waitUntil(open_draft.link.find_button.isVisible, timeout=PATIENCE_MS)
    assert "has been moved or deleted" in open_draft.link.message.text()
    assert open_draft.editor.text() == FIRST
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    press(open_draft, "Find it…")
    assert versions(open_draft) == [FIRST, SECOND.text]
    assert start().write.open_draft.link.path == moved


@needs_office
@pytest.mark.usefixtures("no_models")
@pytest.mark.parametrize("kind", ["docx", "odt"])
def test_libreoffice_saves_over_a_linked_file(
    start, qtbot, monkeypatch, file, office_profile, kind
):
    write_document(file := file.with_suffix(f".{kind}"), FIRST)
    write_document(edited := file.parent.parent / "book.odt", SECOND)
    open_draft, said = link(start(), monkeypatch, file), set()
    command = office_command(office_profile, kind, file.parent, edited)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as office:

        def has_saved():
            said.add(open_draft.link.message.text().split()[0])
            return office.poll() == 0 and open_draft.editor.styled() == SECOND

        qtbot.waitUntil(has_saved, timeout=2 * PATIENCE_MS)
    assert (versions(open_draft), said) == ([FIRST, SECOND.text], {"Following"})


@pytest.mark.usefixtures("no_models")
def test_an_export_never_takes_the_place_of_what_was_read(start, monkeypatch, tmp_path):
    (book := tmp_path / "book.docx").write_bytes(original := revised_book())
    (open_draft := start().write.open_draft).open_file(book)
    assert "leaves out: 1 footnote or endnote; 1 comment" in open_draft.notice.message.text()
    (chapters := tmp_path / "chapters").mkdir()
    (chapters / "1.txt").write_text("One.")
    (alias := tmp_path / "alias.docx").symlink_to(book)
    open_draft.open_file(chapters, link=True)

    window, offered = start(), []
    for target in (book, book.with_suffix(""), alias, chapters / "all.docx"):
        monkeypatch.setattr(
            QFileDialog,
            "getSaveFileName",
            lambda *a, t=target: offered.append(a[2]) or (str(t), ""),
        )
        answer("Cancel")
        choose(window, "Export the text…")
    assert (book.read_bytes(), len([*chapters.iterdir()])) == (original, 1)
    assert Path(offered[0]).name == "chapters (from CN Studio)"


@pytest.mark.usefixtures("models")
def test_notes_go_back_as_comments(start, qtbot, monkeypatch, tmp_path):
    (book := tmp_path / "book.docx").write_bytes(revised_book())
    open_draft = link(window := start(), monkeypatch, book)
    save_to(monkeypatch, copy := tmp_path / "noted.docx")

    def export():
        with qtbot.waitSignal(window.write.comments.written, timeout=PATIENCE_MS):
            choose(window, "Export notes as Word comments…")
        return {words: text for _, text, words in comments_in(copy)}

    comments = export()
    assert comments["time stood still"].startswith("Stock phrase: ")
    assert "Is this new?" in comments.values()
    assert "word/footnotes.xml" in parts_of(copy.read_bytes())
    assert "is a copy of book.docx" in open_draft.notice.message.text()

    open_draft.detach()
    open_draft.editor.replace([(len(TEXT), len(TEXT), " More.")])
    assert "time stood still" in export()
    assert read_styled(copy).text == open_draft.editor.styled()
    assert "not a copy of book.docx" in open_draft.notice.message.text()
