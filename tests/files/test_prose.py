"""A document gives its prose, and nothing else that its file holds."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.errors import UserError
from cnstudio.files.documents import read_document
from cnstudio.files.documents.lengths import check_editable
from cnstudio.text.normalise import normalise
from tests.files.stories import ODT_NAMES, docx_file, odt_file, rtf_file, zipped

FERRY = "The ferry left at dawn."
VIOLIN = "A violin washed up."
BOTH = f"{FERRY}\u2029{VIOLIN}"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(suffix, content):
        path = tmp_path_factory.getbasetemp() / f"prose{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path)

    return read


def r(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def style(called, properties):
    return f'<w:style w:styleId="{called}"><w:name w:val="{called}"/>{properties}</w:style>'


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def opened(*instruction):
    parts = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in instruction)
    return field("begin") + parts + field("separate")


def box(content, properties):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


END = field("end")
STYLES = (
    style("Aside", "<w:rPr><w:vanish/></w:rPr>")
    + style("Note", '<w:basedOn w:val="Aside"/>')
    + style("Chapter", '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>')
    + style("Body", '<w:basedOn w:val="Chapter"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>')
    + style("Initial", '<w:pPr><w:framePr w:dropCap="margin"/></w:pPr>')
    + style("Circle", '<w:basedOn w:val="Circle"/>')
    + style("TOC Heading", '<w:basedOn w:val="Chapter"/>')
)
EMOJI = (
    '<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:char="1F41D"/></mc:Choice>'
    "<mc:Fallback><w:t>🐝</w:t></mc:Fallback></mc:AlternateContent></w:r>"
)
PAGE = opened("PAGEREF x") + r("2") + END
WORD = {
    "hidden by its style": (p(r(FERRY) + r("No", '<w:rStyle w:val="Aside"/>')), FERRY),
    "hidden by a parent style": (p(r("No"), '<w:pStyle w:val="Note"/>') + p(r(FERRY)), FERRY),
    "shown in a hidden style": (
        p(r(FERRY, '<w:vanish w:val="0"/>') + r("No"), '<w:pStyle w:val="Note"/>'),
        FERRY,
    ),
    "only its end hidden": (p(r(FERRY), "<w:rPr><w:vanish/></w:rPr>") + p(r(VIOLIN)), BOTH),
    "contents": (
        p(r("Contents"), '<w:pStyle w:val="TOC Heading"/>')
        + p(opened(" T", r"OC \o") + r("One") + PAGE)
        + p(r("Two") + PAGE)
        + p(END + r(FERRY)),
        FERRY,
    ),
    "index": (p(r(FERRY)) + p(f'<w:fldSimple w:instr="INDEX">{r("No")}</w:fldSimple>'), FERRY),
    "link": (p(r("The ") + opened("HYPERLINK x") + r("ferry") + END + r(FERRY[9:])), FERRY),
    "field in an instruction": (
        p(field("begin") + PAGE + field("separate") + r(FERRY) + END),
        FERRY,
    ),
    "prompt": (box(p(r("No")), "<w:showingPlcHdr/>") + box(p(r(FERRY)), ""), FERRY),
    "prompt in a line": (p(r(FERRY) + box(r("No"), "<w:showingPlcHdr/>")), FERRY),
    "drop cap": (p(r("T"), '<w:framePr w:dropCap="drop"/>') + p(r(FERRY[1:])), FERRY),
    "drop cap by style": (p(r("T"), '<w:pStyle w:val="Initial"/>') + p(r(FERRY[1:])), FERRY),
    "another frame": (p(r(FERRY), '<w:framePr w:w="9"/>') + p(r(VIOLIN)), BOTH),
    "outline level": (p(r("One"), '<w:outlineLvl w:val="0"/>'), "# One"),
    "heading style": (p(r("One"), '<w:pStyle w:val="Chapter"/>'), "## One"),
    "body style": (p(r(FERRY), '<w:pStyle w:val="Body"/>'), FERRY),
    "circle of styles": (p(r(FERRY), '<w:pStyle w:val="Circle"/>'), FERRY),
    "emoji": (p(r("A ") + EMOJI), "A 🐝"),
    "a footnote's own sign": (
        p(r(FERRY) + '<w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>*</w:t></w:r>'),
        FERRY,
    ),
}


@pytest.mark.parametrize(("body", "text"), WORD.values(), ids=WORD)
def test_docx(read, body, text):
    assert read(".docx", docx_file(body, STYLES)) == text


def test_contents_that_never_end_do_not_swallow_the_text(read):
    with pytest.raises(UserError, match="damaged"):
        read(".docx", docx_file(p(opened("TOC")) + p(r(FERRY))))


def test_odt(read):
    names = f'{ODT_NAMES} xmlns:style="style" xmlns:draw="xmlns:drawing:1.0"'
    hidden = '<style:text-properties text:display="none"/>'
    styles = f"""<s {names}><office:styles>
        <style:style style:name="Aside" style:family="text">{hidden}</style:style>
        <style:style style:name="Note" style:family="paragraph">{hidden}</style:style>
        <style:style style:name="Chapter" style:default-outline-level="2"/></office:styles></s>"""
    content = f"""<c {names}><office:automatic-styles>
        <style:style style:name="T1" style:family="text" style:parent-style-name="Aside"/>
        </office:automatic-styles><office:body><office:text>
        <text:p text:style-name="Chapter"><text:number>1.</text:number>One</text:p>
        <text:p>The ferry<text:span text:style-name="T1">No</text:span> left<draw:rect>No</draw:rect
        ><text:placeholder>No</text:placeholder> at dawn.</text:p>
        <text:p text:style-name="Note">No</text:p>
        <text:p><text:hidden-paragraph text:is-hidden="true"/>No</text:p>
        <text:section text:display="none"><text:p>No</text:p></text:section>
        <text:alphabetical-index><text:p>No</text:p></text:alphabetical-index>
        </office:text></office:body></c>"""
    parts = {"content.xml": content, "styles.xml": styles, "META-INF/manifest.xml": "<m/>"}
    assert read(".odt", zipped(parts)) == f"## One\u2029{FERRY}"


def test_odt_leaves_out_a_prompt_and_takes_a_line_end_for_a_space(read):
    prompt = '<text:content-control text:showing-place-holder="true">No</text:content-control>'
    assert read(".odt", odt_file(f"<text:p>The&#13;ferry{prompt}</text:p>")) == "The ferry"


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_rich_text_under_another_name_is_refused(read, suffix):
    with pytest.raises(UserError, match=r"End its name in \.rtf"):
        read(suffix, rtf_file([FERRY]))


CAFE = "“café”"
RTF = {
    "hidden": (rf"{{\v No{{\i No}}}}The \v No\v0 ferry \v No\plain {FERRY[10:]}", FERRY),
    "hidden by its style": (rf"{{\stylesheet{{\*\cs9\v Aside;}}}}{FERRY}{{\cs9 No}}", FERRY),
    "deleted": (r"The ferry {\deleted No\par No}left at dawn.", FERRY),
    "heading": (
        rf"{{\stylesheet{{Normal;}}{{\s1 heading 2;}}}}\s1 One\par\pard {FERRY}",
        f"## One\u2029{FERRY}",
    ),
    "outline level": (rf"{{\outlinelevel0 One}}\par {FERRY}", f"# One\u2029{FERRY}"),
    "contents": (
        rf"{{\field{{\*\fldinst{{ TOC \\o}}}}{{\fldrslt No\par No\par}}}}{FERRY}",
        FERRY,
    ),
    "drop cap": (rf"\dropcapli3\dropcapt1 T\par\pard {FERRY[1:]}", FERRY),
    "nested table": (rf"{FERRY}\nestcell {VIOLIN}\nestcell{{\nonesttables\par}}\cell\row", BOTH),
    "binary picture": (rf"{{\pict\bin4 }}}}\{{}}{FERRY}", FERRY),
    "picture in hex": (rf"{{\pict\pngblip \bin 89504e}}{FERRY}", FERRY),
    "Mac": (r"\mac \'d2caf\'8e\'d3", CAFE),
    "Mac's code page": (r"\ansicpg10000{\fonttbl\f0\fcharset0 A;}\'d2caf\'8e\'d3", CAFE),
    "a font's code page": (r"{\fonttbl{\f1\fcharset77 A;}}\'93caf{\f1\'8e}\'94", CAFE),
    "two bytes a letter": (r"\ansicpg932 \'81\'67caf\u233\'3f\'81h", CAFE),
    "stand-ins": (r"\uc2\u8220 ``caf\uc0\u233 \uc1\u8221\rdblquote", CAFE),
    "TextEdit's paragraphs": (f"{FERRY}\\\n{VIOLIN}", BOTH),
    "Scrivener's styles": (
        "<$ScrKeepWithNext><$Scr_H::1>One<!$Scr_H::1>\\\n<$Scr_Ps::0>It cost <$5.<!$Scr_Ps::0>",
        "# One\u2029It cost <$5.",
    ),
    "Scrivener's notes": (
        r"The ferry \{\\Scrv_annot \\color=\{\\R=1\} \\text=No\par No\\end_Scrv_annot\}left"
        r"\{\\Scrv_fn=No\\end_Scrv_fn\} at dawn.",
        FERRY,
    ),
}


@pytest.mark.parametrize(("body", "text"), RTF.values(), ids=RTF)
def test_rtf(read, body, text):
    assert read(".rtf", rf"{{\rtf1\ansi {body}}}") == text


EXTRAS = {
    "front matter": "---\n# printer\n\ntitle: No\ntags:\n- no\n...\n{}",
    "TOML": '+++\ntitle = "No"\n+++\n\n{}',
    "bare metadata": "title:     No\nsummary:   No\n           \n           No\nID:  4\n\n\n{}",
    "Pandoc's title": "% No\n% No\n\n{}",
    "picture": "{}\n\n![No][a]\n\n[a]: <data:image/svg+xml;base64,AAAA>",
    "footnote": "{}[^1]\n\n[^1]: No\n\n    No",
    "footnote in its line": "{}^[No]",
    "unused footnote": "[^a]: No\n\n{}[^b]",
    "comments": "<!-- No\n\nNo -->\n{} %% No %%{{>>No<<}}{{--No--}}\n\n[//]: # (No)",
    "HTML": '<p align="center">{}<img src="no.png"></p>\n<style>p {{ no }}</style>',
    "address": "{} <https://example.org/no>",
    "contents": "[TOC]\n\n- [No](#no)\n  1. [No\t2](#no-1)\n\n{}",
    "hidden HTML": '{}<span hidden>No</span>\n\n<div style="display: none">No</div>',
    "Pandoc's layout": "![](a.png){{width=50%}}\n\n::: center\n[{}]{{.mark}}\n:::\n\n\\newpage",
    "Scrivener's styles": "<$Scr_Ps::0>{}<!$Scr_Ps::0>",
    "call-out": "> [!quote]\n> {}",
    "embedded file": "![[no.png]]\n\n{}",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("source", EXTRAS.values(), ids=EXTRAS)
def test_markdown_extras_are_left_out(read, source, line_end):
    assert normalise(read(".md", source.format(FERRY).replace("\n", line_end))).text == FERRY


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("The [ferry][1] [[Boats|left]] at [dawn].\n\n[1]: a.html\n[dawn]: http://a 'No'", FERRY),
        ("# One {#one}", "# One"),
        (f"| {FERRY} |\n|-|\n| {VIOLIN} |", BOTH),
        ("[Mara]: Hello.\n\n[Tom]: Go...", "[Mara]: Hello.\u2029[Tom]: Go..."),
        ("Mara: Hello.\nTom: Go.\n\nEnd", "Mara: Hello.\u2028Tom: Go.\u2029End"),
        (f"---\n\n{FERRY}\n\n---\n\nEnd", f"* * *\u2029{FERRY}\u2029* * *\u2029End"),
        ("He wrote <a long pause> and 5% more.", "He wrote <a long pause> and 5% more."),
    ],
)
def test_markdown_keeps_the_writers_words(read, source, text):
    assert read(".md", source) == text


@pytest.mark.parametrize("indent", ["", "   ", "\t"])
def test_a_book_that_is_wrapped_with_no_blank_line_has_its_paragraphs(read, indent):
    paragraph = " ".join([FERRY] * 9)
    wrapped = textwrap.fill(paragraph, 64, initial_indent=indent)
    text = read(".txt", "\n".join([wrapped] * 500))
    assert normalise(text).text == "\n\n".join([paragraph] * 500)
    check_editable("It", text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * 10_001, "10,001 characters with no space"), ("a\u2028" * 50_001, "in one paragraph")],
    ids=["word", "paragraph"],
)
def test_what_would_make_typing_lag_is_not_for_the_editor(text, cause):
    with pytest.raises(UserError, match=cause):
        check_editable("It", text)


def soup(pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


RTF_PIECES = [
    *"{}\\ a9-*'\n",
    *[
        r"\u",
        r"\u-1",
        r"\u55357",
        r"\uc",
        r"\bin",
        r"\v",
        r"\par",
        r"\'8e",
        r"\'81",
        r"\f",
        r"\fcharset",
        r"\ansicpg",
        r"\s",
        r"\outlinelevel",
    ],
    *[
        r"\stylesheet",
        r"\fonttbl",
        r"\fldinst",
        r"\fldrslt",
        r"TOC",
        r"99999999999",
        r"<$Scr_H::1>",
    ],
]
MARKDOWN_PIECES = [
    *"[]()^:!<>|-\n `*#%\\a\t",
    "[^1]",
    "[^1]: ",
    "---\n",
    "<!--",
    "-->",
    "<b>",
    "^[",
]
WORD_PIECES = [
    *(body for body, _ in WORD.values()),
    p(END),
    p(field("separate")),
    p(field("begin")),
]


@given(
    st.tuples(st.just(".rtf"), soup(RTF_PIECES).map(lambda body: rf"{{\rtf1 {body}}}"))
    | st.tuples(st.just(".md"), soup(MARKDOWN_PIECES))
    | st.tuples(st.just(".docx"), soup(WORD_PIECES).map(lambda body: docx_file(body, STYLES)))
    | st.tuples(st.sampled_from([".txt", ".md", ".rtf", ".odt", ".docx"]), st.binary())
)
def test_any_document_gives_a_text_that_can_be_saved_or_a_message(read, file):
    try:
        told = read(*file)
    except UserError as error:
        told = str(error)
        assert f"prose{file[0]}" in told
    assert told.encode().decode() == told
