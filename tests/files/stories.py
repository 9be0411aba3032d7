"""One story, saved in each way that a writer might."""

import io
import textwrap
import zipfile
from html import escape

import docx

from tests.support import STORY

HEADING = "The bees’ first winter"
CURLY = STORY.replace("'", "’").replace('"The queen."', "“The queen—café Marit’s own…”")
PARAGRAPHS = [HEADING, *CURLY.split("\n\n")[:2], "* * *", *CURLY.split("\n\n")[2:]]
STRAIGHT = str.maketrans({"’": "'", "“": '"', "”": '"', "…": "...", "—": "--"})
ODT_NAMES = (
    'xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"'
)


def zipped(parts):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return archive.getvalue()


def word_file(paragraphs, extra_xml=""):
    document = docx.Document()
    for text in paragraphs:
        paragraph = document.add_paragraph(style="Heading 1" if text is paragraphs[0] else None)
        for start in range(0, len(text), 7):  # Word splits runs anywhere
            paragraph.add_run(text[start : start + 7]).italic = bool(start % 2)
    document.save(archive := io.BytesIO())
    with zipfile.ZipFile(archive) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    body = parts["word/document.xml"].replace(b"<w:sectPr", f"{extra_xml}<w:sectPr".encode())
    return zipped({**parts, "word/document.xml": body})


def odt_file(body, manifest=""):
    content = (
        f"<office:document-content {ODT_NAMES}><office:body><office:text>{body}"
        "</office:text></office:body></office:document-content>"
    )
    return zipped({"content.xml": content, "META-INF/manifest.xml": f"<m>{manifest}</m>"})


def rtf_file(paragraphs):
    def spell(character):
        return character if character.isascii() else f"\\'{character.encode('cp1252').hex()}"

    body = "\\par\r\n".join("".join(map(spell, paragraph)) for paragraph in paragraphs)
    return f"{{\\rtf1\\ansi\\ansicpg1252{{\\fonttbl{{\\f0 Times;}}}}\\f0 {body}\\par}}".encode()


def saved_every_way():
    plain = "\n\n".join(PARAGRAPHS)
    wrapped = "\n\n".join(textwrap.fill(paragraph, 66) for paragraph in PARAGRAPHS)
    markdown = f"---\ntitle: Bees\n---\n# {wrapped}".replace("* * *", "---")
    odt = "".join(f"<text:p>{escape(paragraph)}</text:p>" for paragraph in PARAGRAPHS)
    return {
        "utf-8.txt": plain.encode(),
        "utf-16.txt": plain.replace("\n", "\r\n").encode("utf-16"),
        "windows-1252.txt": plain.replace("\n", "\r\n").encode("cp1252"),
        "wrapped utf-8.txt": wrapped.encode("utf-8-sig"),
        "wrapped utf-16.txt": wrapped.encode("utf-16"),
        "wrapped windows-1252.txt": wrapped.replace("\n", "\r\n").encode("cp1252"),
        "straight.txt": plain.translate(STRAIGHT).replace("* * *", "#").encode(),
        "a line a paragraph.txt": "\r\n".join(PARAGRAPHS).encode("cp1252"),
        "story.md": markdown.replace("amber", "*amber*").encode(),
        "curly.docx": word_file(PARAGRAPHS),
        "straight.docx": word_file([each.translate(STRAIGHT) for each in PARAGRAPHS]),
        "story.odt": odt_file(odt),
        "story.rtf": rtf_file(PARAGRAPHS),
    }


def docx_file(body, styles=""):
    """As small as one can be, and with its parts where Word would not put them."""

    def link(kind, target):
        return f'<Relationships><Relationship Type="a/{kind}" Target="{target}"/></Relationships>'

    names = 'xmlns:w="word" xmlns:mc="compatibility" xmlns:w16se="symbols"'
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "/text/main.xml"),
            "text/_rels/main.xml.rels": link("styles", "looks.xml"),
            "text/main.xml": f"<w:document {names}><w:body>{body}</w:body></w:document>",
            "text/looks.xml": f"<w:styles {names}>{styles}</w:styles>",
        }
    )


def ods_file(rows):
    names = f'{ODT_NAMES} xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'
    content = (
        f"<office:document-content {names}><office:body><office:spreadsheet>"
        f'<table:table table:name="A">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<m/>",
            "content.xml": content,
        }
    )


def ods_row(*cells):
    """A cell is a text, a text with its attributes, or None where another covers it."""

    def cell(text, attributes=""):
        kind = 'office:value-type="string"'
        return f"<table:table-cell {kind} {attributes}><text:p>{text}</text:p></table:table-cell>"

    covered = "<table:covered-table-cell/>"
    spelt = (covered if c is None else cell(c) if isinstance(c, str) else cell(*c) for c in cells)
    return f"<table:table-row>{''.join(spelt)}</table:table-row>"
