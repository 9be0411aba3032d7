import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.files.documents import read_document, write_document
from cnstudio.files.export import delimited_line
from cnstudio.files.tables import read_table
from cnstudio.text.normalise import normalise
from tests.support import STORY

TEXT = "“Café,” she said; it’s open."


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
def test_encodings(saved, encoding):
    assert read_document(saved(TEXT, "story.TXT", encoding)) == TEXT
    assert read_table(saved(f'text,id\r\n"{TEXT}",1\r\n', encoding=encoding)).texts == [TEXT]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "home.”",
        "é",
        "He paid €5 for it, and left the shop.",
        "It cost €5, €10 or €20.",
        "µm ≈ 你好",
    ],
)
def test_unicode_is_read_as_it_is_however_odd_it_looks(saved, encoding, text):
    assert read_document(saved(text, "story.txt", encoding)) == text


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_valid_utf_8_is_read_as_it_is(saved, text):
    assert read_text_file(saved(text), 1) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman"])
def test_marks_far_down_a_table_are_enough(saved, encoding):
    texts = [*[STORY] * 30, TEXT, *[STORY] * 7]
    content = "".join(delimited_line([text]) for text in ["text", *texts])
    assert read_table(saved(content, encoding=encoding)).texts == texts


@pytest.mark.parametrize("word", ["didn’t", "so—", "oh…", "“no”"])
def test_one_mark_of_a_macs_punctuation_is_enough(saved, word):
    text = f"{STORY} And {word} too."
    assert read_text_file(saved(text, encoding="mac_roman"), 1) == text


@pytest.mark.parametrize("word", ["São", "§4", "señor", "über", "Émile", "oh…", "so—", "“no”"])
def test_one_accent_from_windows_is_not_taken_for_a_macs(saved, word):
    text = f"{STORY} And {word} too."
    assert read_text_file(saved(text, encoding="cp1252"), 1) == text


def test_a_lone_euro_sign_is_refused_rather_than_read_as_a_letter(saved):
    with pytest.raises(UserError, match="too few accents"):
        read_text_file(saved(f"{STORY} It cost €20.", encoding="cp1252"), 1)


@pytest.mark.parametrize("stray", [b"\x92", b"\xd5", b"\xe9"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_mixture_of_encodings_is_refused(saved, encoding, stray):
    content = f"{STORY} {TEXT}\r\n\r\nIt didn".encode(encoding) + stray + b"t."
    with pytest.raises(UserError, match=r"story.txt is not .* one known encoding.* may mix two"):
        read_document(saved(content, "story.txt"))


def test_one_row_in_another_encoding_does_not_garble_the_rest(saved):
    first = "id,text\n1,The keeper’s café was shut—so he counted gulls until the fog came in.\n"
    with pytest.raises(UserError, match="may mix two"):
        read_table(saved(first.encode() + "2,The violin didn’t stop.\n".encode("cp1252")))


@pytest.mark.parametrize("word", ["café", "naïve", "£5", "didn’t", "so—", "“no”"])
def test_one_accent_is_enough_to_show_a_mixture(saved, word):
    with pytest.raises(UserError, match="may mix two"):
        read_text_file(saved(f"{STORY} And {word} too.".encode() + b" It didn\x92t."), 1)


def test_a_very_large_file_must_be_unicode(saved):
    text = f"{TEXT}\n" * 900_000
    assert read_text_file(saved(text), 200) == text
    with pytest.raises(UserError, match="over 25 MB must be UTF-8"):
        read_text_file(saved(text, encoding="cp1252"), 200)


def test_a_text_that_mentions_an_encoding_is_not_read_in_it(saved):
    text = f'<?xml version="1.0" encoding="koi8-r"?> {TEXT}'
    assert read_document(saved(text, "story.txt", "cp1252")) == text


def test_an_empty_file_is_an_empty_text(saved):
    assert read_document(saved(b"", "story.txt")) == ""
    assert read_document(saved(b"\xef\xbb\xbf", "story.txt")) == ""


def test_markdown_is_read_without_its_marks(saved):
    markdown = "# Bees\n\nThey *built* a [comb](x.html) &\nleft <sighs>.\n\n---\n\n    Then rain."
    text = read_document(saved(markdown, "story.md"))
    assert (
        normalise(text).text == "Bees\n\nThey built a comb & left <sighs>.\n\n* * *\n\nThen rain."
    )


def test_a_saved_copy_reads_back_as_the_same_text(tmp_path):
    draft = "One 😀\u2028still one\u2029Two"
    write_document(tmp_path / "copy.txt", draft)
    assert normalise(read_document(tmp_path / "copy.txt")).text == normalise(draft).text


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"PK\x03\x04\x00\x00", "story.txt", "not plain text"),
        ("He said “no”. ".encode("shift_jis") * 20, "story.txt", "known encoding"),
        (b"text", "story.pages", "Save it as one of .txt"),
        (b"a" * 10_000_001, "story.txt", "limit of 10 MB"),
    ],
    ids=["binary", "encoding", "format", "size"],
)
def test_unreadable_documents_name_the_cause(saved, content, name, cause):
    with pytest.raises(UserError, match=cause):
        read_document(saved(content, name))


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"a, b"\n1E5,"c\nd"\n007,\n',
        'id;Text \r\n007;a, b\r\n1E5;"c\nd"\r\n007;\r\n',
        'id\tSTORY\n007\ta, b\n1E5\t"c\nd"\n007',
        'sep=;\nid;text\n007;a, b\n1E5;"c\nd"\n007;\n',
        'Story\n\nid,story\n007,"a, b"\n,\n\n1E5,"c\nd",,\n007,\n,\n',
    ],
    ids=["clean", "semicolons", "tabs", "sep line", "title and empty rows"],
)
def test_tables_as_people_save_them(saved, content):
    table = read_table(saved(content))
    assert table.rows == [["007", "a, b"], ["1E5", "c\nd"], ["007", ""]]
    assert table.texts == ["a, b", "c\nd", ""]


def test_a_single_column_keeps_its_commas_and_its_empty_texts(saved):
    table = read_table(saved('text\nWell, then; go\n""\n"quoted, too"\n'))
    assert table.texts == ["Well, then; go", "", "quoted, too"]


def test_naming_the_column_finds_a_header_under_notes_as_wide_as_itself(saved):
    assert read_table(saved("Exported,today\nid,text\n1,a\n"), "text").rows == [["1", "a"]]


def test_a_named_column_wins_over_the_usual_ones(saved):
    assert read_table(saved("text,Answer 1\nno,yes\n"), "answer 1").texts == ["yes"]


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("", None, "is empty"),
        ("id,kind,essay\n1,story,a\n", None, "no column .* 'id', 'kind', 'essay'.*--text-column"),
        ("id,text\n1,a\n", "essay", "no column named 'essay'"),
        ("story,text\na,b\n", None, "more than one column"),
        ("id,text\n1,a\n2,b, c\n", None, "Line 3 .* 3 cells"),
        ('id,text\n1,a\n2,"b\n3,c\n', None, "line 3 .* quotation mark"),
    ],
    ids=["empty", "unknown", "absent", "two", "unquoted comma", "unclosed quote"],
)
def test_ambiguous_tables_name_the_cause(saved, content, column, cause):
    with pytest.raises(UserError, match=cause):
        read_table(saved(content), column)
