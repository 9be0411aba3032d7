"""Italics and bold, read from each format and written to it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnstudio.files.documents import read_document, read_styled, write_document
from cnstudio.files.documents.left_out import LeftOut, list_left_out
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled
from tests.files.revised_book import revised_book
from tests.files.stories import docx_file
from tests.office import converted, needs_office

BOTH = ITALIC | BOLD
DRAFT = Styled.of(
    [
        ("# The ", 0),
        ("Beagle", ITALIC),
        ("\u2029😀 un", 0),
        ("believ", BOLD),
        ("able", BOTH),
        (", she said,", 0),
        ("“*no* 🐝!”", ITALIC),
        ("twice\u2028and <i>\tagain.", 0),
    ]
)


def emphasised(text):
    return [(piece, kind) for piece, kind in text.pieces() if kind]


def by_letter(text):
    return [pair for pair in zip(text.text, text.padded_emphasis(), strict=True) if pair[0].strip()]


@pytest.mark.parametrize("suffix", [".docx", ".odt", ".md"])
def test_an_export_reads_back_the_same(tmp_path, suffix):
    write_document(file := tmp_path / f"draft{suffix}", DRAFT)
    assert read_styled(file).text == DRAFT
    assert read_document(file) == DRAFT.text


PIECES = st.lists(st.tuples(st.text("ab *_\\<&“.1)😀", max_size=4), st.integers(0, 3)), max_size=6)


@settings(max_examples=150)
@given(PIECES)
def test_any_emphasis_survives_markdown_and_odt(tmp_path_factory, pieces):
    text = Styled.of([*pieces, ("x", 0)])
    for suffix in (".md", ".odt"):
        write_document(file := tmp_path_factory.getbasetemp() / f"any{suffix}", text)
        assert by_letter(read_styled(file).text) == by_letter(text)


def test_markdown_is_written_with_stars_where_they_work(tmp_path):
    text = Styled.of([("A ", 0), ("very ", ITALIC), ("odd", BOLD), (" day.", 0)])
    write_document(file := tmp_path / "a.md", text)
    assert file.read_text() == "A *very* **odd** day.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", b"a _b_ __c__ ***d***[^1] ![x](y.png)<!-- why? -->\n\n[^1]: A note."),
        ("tags.md", b"a <em>b</em> <B>c</B> <b>*d*</b>^[A note.] ![[y.png]] %%why?%%"),
        (
            "a.rtf",
            rb"{\rtf1 a {\i b} \b c\b0  {\i\b d\plain  }"
            rb"{\footnote\i no}{\*\annotation why?}{\pict 00}}",
        ),
    ],
)
def test_each_way_to_mark_it_and_what_is_left_out(tmp_path, name, content):
    (file := tmp_path / name).write_bytes(content)
    text, left_out = read_styled(file)
    assert text.text.strip() == "a b c d"
    assert emphasised(text) == [("b", ITALIC), ("c", BOLD), ("d", BOTH)]
    assert list_left_out(left_out).startswith("1 footnote or endnote; 1 comment; 1 picture")


def test_words_styles_give_emphasis_but_a_headings_bold_is_none(tmp_path):
    def paragraph(style, *runs):
        within = "".join(
            f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>" for text, look in runs
        )
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{within}</w:p>'

    styles = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{called}"/><w:rPr><w:{look}/></w:rPr></w:style>'
        for key, called, look in [
            ("H", "heading 1", "b"),
            ("Q", "Quote", "i"),
            ("E", "Emphasis", "i"),
        ]
    )
    stressed = '<w:rStyle w:val="E"/>'
    body = paragraph("H", ("a", "")) + paragraph("", ("b", stressed))
    body += paragraph("Q", ("c", ""), ("d", stressed), ("e", '<w:i w:val="0"/>'))
    (file := tmp_path / "a.docx").write_bytes(docx_file(body, styles))
    assert emphasised(read_styled(file).text) == [("b", ITALIC), ("c", ITALIC)]


def test_plain_text_leaves_nothing_out(tmp_path):
    write_document(file := tmp_path / "a.txt", DRAFT)
    assert read_styled(file) == (Styled(DRAFT.text), {})


@needs_office
def test_libreoffice_reads_ours_and_we_read_its(tmp_path, office_profile):
    write_document(own := tmp_path / "own.odt", DRAFT)
    (book := tmp_path / "book.docx").write_bytes(revised_book())
    for kind in ("odt", "rtf"):
        saved, revised = converted(office_profile, kind, tmp_path / "saved", own, book)
        assert read_styled(saved).text == DRAFT
        text, left_out = read_styled(revised)
        assert text == read_styled(book).text
        assert [left_out[each] for each in (LeftOut.NOTE, LeftOut.COMMENT, LeftOut.PICTURE)] == [
            1
        ] * 3
