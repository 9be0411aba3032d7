"""Comments in a copy of a Word file."""

import random

import pytest
from lxml import etree

from cnstudio.errors import UserError
from cnstudio.files.documents import read_document, read_styled, write_document
from cnstudio.files.documents.left_out import list_left_out
from cnstudio.files.documents.word import WordFile
from cnstudio.files.documents.word_comments import AUTHOR, Comment, commented
from cnstudio.files.package import Package, name
from tests.files.revised_book import TEXT, comments_in, parts_of, revised_book
from tests.office import converted, needs_office
from tests.support import cnstudio

NOTED = [
    "🐝 year",
    "blood ran cold",
    "ran cold at the 👩‍👩‍👧",
    "sight, and time",
    "the calm before the storm",
    "efo",
    "storm,\tand",
    "still.\u2029It",
]
THEIRS = ("Ines", "Is this new?", ", and time stood still.")


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.docx").write_bytes(revised_book())
    return tmp_path / "book.docx"


def noted(file, phrases, called="noted.docx"):
    text = read_document(file)
    comments = [
        Comment(at := text.index(p), at + len(p), f"<{n}> & co") for n, p in enumerate(phrases)
    ]
    (copy := file.with_name(called)).write_bytes(with_comments(file, comments))
    return copy


def with_comments(file, comments):
    return commented(WordFile(file, Package.of_document(file)), read_document(file), comments)


def ours(phrases):
    return [(AUTHOR, f"<{n}> & co", p.replace("\u2029", "")) for n, p in enumerate(phrases)]


def content(data, ignored=()):
    """Each character or other thing in the body, with all that it is inside and its formatting."""
    found = []
    for element in etree.fromstring(parts_of(data)["word/document.xml"]).iter():
        run = next(element.iterancestors("{*}r"), None)
        if name(element) == "r" or next(element.iterancestors("{*}rPr"), None) is not None:
            continue
        if name(element).startswith("comment") and element.values()[0] in ignored:
            continue
        look = b"" if run is None else [etree.tostring(each) for each in run.findall("{*}rPr")]
        place = [name(each) for each in element.iterancestors()], look
        if name(element) == "t":
            found += [(character, place) for character in element.text]
        elif name(element) != "rPr":
            found.append((name(element), element.items(), element.text, place))
    return found


def test_the_comments_lie_on_their_words_and_all_else_is_untouched(book):
    before = book.read_bytes()
    copy = noted(book, NOTED)
    assert read_document(book) == TEXT
    assert comments_in(copy) == [*ours(NOTED), THEIRS]
    assert content(copy.read_bytes(), [str(n) for n in range(9, 99)]) == content(before)
    old, new = parts_of(before), parts_of(copy.read_bytes())
    assert {part for part in new if new[part] != old[part]} == {
        "word/document.xml",
        "word/comments.xml",
    }
    assert (list(new), book.read_bytes()) == (list(old), before)
    assert read_styled(copy).text == read_styled(book).text


def test_any_spans_come_back_as_they_were_given(book):
    rng, copy = random.Random(0), book.with_name("noted.docx")
    for _ in range(8):
        spans = [sorted(rng.sample(range(2, len(TEXT) + 1), 2)) for _ in range(25)]
        comments = [Comment(*span, f"{n:02}") for n, span in enumerate(spans)]
        copy.write_bytes(with_comments(book, comments))
        words = [(c.text, TEXT[c.start : c.end].strip().replace("\u2029", "")) for c in comments]
        assert comments_in(copy) == [*((AUTHOR, *each) for each in words if each[1]), THEIRS]
        assert read_styled(copy).text == read_styled(book).text


def test_a_first_comment_and_a_second_run(tmp_path):
    write_document(file := tmp_path / "plain.docx", "# Bees\u2029Her blood ran cold.")
    copy = noted(file, ["# Bees", "blood ran cold"])
    assert comments_in(copy) == ours(["Bees", "blood ran cold"])
    again = noted(copy, ["# Bees", "blood ran cold", "Her"], "again.docx")
    assert comments_in(again) == ours(["Bees", "blood ran cold", "Her"])


def test_a_file_that_changed_meanwhile_is_refused(book):
    with pytest.raises(UserError, match="was changed"):
        commented(WordFile(book, Package.of_document(book)), f"New. {TEXT}", [Comment(0, 3, "x")])


def test_an_import_says_what_it_left_out(book):
    assert list_left_out(read_styled(book).left_out) == (
        "1 footnote or endnote; 1 comment; 1 picture or text box; the marks of tracked changes, "
        "which are shown as accepted; fonts, page layout and other formatting"
    )


@pytest.mark.usefixtures("models")
def test_the_command_writes_a_copy_with_a_comment_for_each_note(book):
    copy = book.with_name("noted.docx")
    assert cnstudio("notes", book, "-o", copy).returncode == 0
    *notes, theirs = comments_in(copy)
    assert theirs == THEIRS
    assert {words: text.split(":")[0] for _, text, words in notes}[
        "time stood still"
    ] == "Stock phrase"
    assert read_styled(copy).text == read_styled(book).text


def test_the_command_refuses_its_own_input_and_several_at_once(book):
    before = book.read_bytes()
    assert "is the text itself" in cnstudio("notes", book, "-o", book).stderr
    assert "one document" in cnstudio("notes", book, book, "-o", book.with_stem("b")).stderr
    assert book.read_bytes() == before


@needs_office
def test_libreoffice_finds_all_of_it(book, tmp_path, office_profile):
    write_document(plain := tmp_path / "plain.docx", "Her blood ran cold.")
    files = noted(book, NOTED), noted(plain, ["blood"], "first.docx")
    saved, first = converted(office_profile, "docx", tmp_path / "saved", *files)
    assert comments_in(saved) == [*ours(NOTED), THEIRS]
    assert comments_in(first) == ours(["blood"])
    assert read_styled(saved).text == read_styled(book).text
    parts = parts_of(saved.read_bytes())
    assert b"Of a swarm." in parts["word/footnotes.xml"]
    assert any(part.startswith("word/media/") for part in parts)
    assert all(mark in parts["word/document.xml"] for mark in (b"<w:ins ", b">after</w:delText>"))
