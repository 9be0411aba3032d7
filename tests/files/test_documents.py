import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.errors import UserError
from cnstudio.files.documents import WRITABLE, read_document, write_document
from cnstudio.text.normalise import normalise
from tests.files.stories import PARAGRAPHS, odt_file, saved_every_way, word_file, zipped

FILES = saved_every_way()


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_document(tmp_path / name)

    return read


@pytest.mark.parametrize("name", FILES)
def test_one_story_reads_the_same_however_it_was_saved(read, name):
    assert normalise(read(name, FILES[name])).text == normalise("\n\n".join(PARAGRAPHS)).text


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_reads_as_it_would_print_with_its_changes_accepted(read):
    contents = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
    xml = f"""
        <w:sdt><w:sdtPr>{contents}</w:sdtPr><w:sdtContent><w:p>{run("Bees 1")}</w:p></w:sdtContent>
        </w:sdt>
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>{run("She ")}
          <w:del><w:r><w:delText>ran</w:delText></w:r></w:del><w:ins>{run("climbed")}</w:ins>
          <w:moveFrom>{run(" away")}</w:moveFrom>{run(" secretly", "<w:vanish/>")}</w:p>
        <w:p><w:hyperlink>{run(" up")}</w:hyperlink><w:r><w:br/><w:instrText>PAGE</w:instrText>
          <w:pict><w:txbxContent><w:p>{run("box")}</w:p></w:txbxContent></w:pict></w:r>
          {run("half")}<w:r><w:noBreakHyphen/></w:r>{run("way")}</w:p>
        <w:tbl><w:tr><w:tc><w:p>{run("In a cell")}</w:p></w:tc></w:tr></w:tbl>"""
    text = read("story.docx", word_file(["Bees"], xml))
    assert text == "# Bees\u2029She climbed up\u2028half-way\u2029In a cell"


def test_an_odt_file_reads_without_its_notes_and_deletions(read):
    body = (
        "<text:tracked-changes><text:p>ran</text:p></text:tracked-changes>"
        '<text:h text:outline-level="2">Bees</text:h><text:list><text:list-item><text:p>She'
        "<text:s/><text:span>climbed</text:span><text:note><text:p>1</text:p></text:note>"
        "<office:annotation><text:p>hm</text:p></office:annotation><text:line-break/>up"
        "</text:p></text:list-item></text:list>"
    )
    assert read("story.odt", odt_file(body)) == "## Bees\u2029She climbed\u2028up"


def test_an_rtf_file_keeps_emoji_and_line_breaks_and_drops_addresses(read):
    source = (
        rb"{\rtf1\ansi{\header Page 1}A \u-10179?\u-9187? in {\field{\*\fldinst{HYPERLINK "
        rb'"x.html"}}{\fldrslt{\ul the comb}}}\line C:\\line{\footnote note}\par Two}'
    )
    assert read("story.rtf", source) == "A 🐝 in the comb\u2028C:\\line\u2029Two"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"plain text", "not really a .docx"),
        ("a.docx", b"", "not really a .docx"),
        ("a.docx", FILES["curly.docx"][:9000], "damaged"),
        ("a.docx", FILES["story.odt"], "not really a .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.docx", zipped({"_rels/.rels": b" " * 50_000_001}), "limit of 50 MB"),
        ("a.odt", bytes(50_000_001), "limit of 50 MB"),
        ("a.odt", odt_file("", "<encryption-data/>"), "password"),
        ("a.odt", odt_file("<text:p>unclosed"), "damaged"),
        ("a.rtf", b"plain text", "not really an .rtf"),
        ("a.rtf", FILES["story.rtf"][:500], "damaged"),
        ("a.rtf", rb"{\rtf1 {\i cut short}", "damaged"),
        ("a.docx", word_file(["Bees"], "<w:altChunk/>"), "in another document"),
        ("a.docx", word_file(["Bees"], "<w:p/>" * 2_000_000), "limit of 2,000,000 paragraphs"),
        ("a.md", b"a\n\n" * 200_000, "limit of 300,000 lines"),
        ("a.doc", b"", r"Save it as one of .*\.docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(read, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read(name, content)


def test_a_document_cannot_read_another_file(read, tmp_path):
    (tmp_path / "secret").write_text("password")
    content = (
        f'<!DOCTYPE d [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
        "<d><body><text><p>a&x;b</p></text></body></d>"
    )
    package = zipped({"content.xml": content, "META-INF/manifest.xml": "<m/>"})
    assert "password" not in read("a.odt", package)


@pytest.mark.parametrize("name", ["curly.docx", "story.odt", "story.rtf"])
def test_random_damage_gives_a_text_or_a_message(read, name):
    rng, outcomes = random.Random(0), []
    for _ in range(150):
        damaged = bytearray(FILES[name])
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        with suppress(UserError):
            outcomes.append(read(name, damaged))
    assert all(isinstance(outcome, str) for outcome in outcomes)


PIECES = [*"ab *_#-+=>`[]<&\\.!~😀\u2028\u2029", "1. ", "# ", "&amp;", "---", "* * *", "long " * 40]
PIECES += [
    "Title: ",
    "%%",
    "% ",
    "<!--",
    "-->",
    "{--",
    "--}",
    "==}",
    "~~",
    "|",
    "[^1]",
    "<i>",
    ": /",
]


@pytest.mark.parametrize("suffix", WRITABLE)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=12))
def test_an_export_reads_back_as_the_same_text(tmp_path_factory, suffix, pieces):
    draft, path = "".join(pieces), tmp_path_factory.getbasetemp() / f"export{suffix}"
    write_document(path, draft)
    assert normalise(read_document(path)).text == normalise(draft).text
