"""Writing OpenDocument's .odt."""

import io
import re
import zipfile
from collections.abc import Sequence
from html import escape

from cnstudio.files.documents.marks import without_mark
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled
from cnstudio.files.documents.xml_text import storable

_KIND = "application/vnd.oasis.opendocument.text"
_STANDARD = "urn:oasis:names:tc:opendocument:xmlns"
_NAMES = (
    f'xmlns:office="{_STANDARD}:office:1.0" xmlns:style="{_STANDARD}:style:1.0" '
    f'xmlns:text="{_STANDARD}:text:1.0" xmlns:fo="{_STANDARD}:xsl-fo-compatible:1.0" '
    'office:version="1.2"'
)
_ITALIC, _BOLD = 'fo:font-style="italic"', 'fo:font-weight="bold"'
_EMPHASES = {ITALIC: _ITALIC, BOLD: _BOLD, ITALIC | BOLD: f"{_ITALIC} {_BOLD}"}
_HEADING_POINTS = (18, 16, 14, 13, 12, 12)
_ELEMENTS = {"\t": "<text:tab/>", "\u2028": "<text:line-break/>", " ": "<text:s/>"}
_SPELT_OUT = re.compile(r"[\t\u2028]|(?<![^\s]) ")  # a reader drops a first or a second space


def encode(paragraphs: Sequence[Styled]) -> bytes:
    spans = "".join(
        f'<style:style style:name="T{kind}" style:family="text">'
        f"<style:text-properties {properties}/></style:style>"
        for kind, properties in _EMPHASES.items()
    )
    parts = {
        "content.xml": f"<office:document-content {_NAMES}>"
        f"<office:automatic-styles>{spans}</office:automatic-styles><office:body><office:text>"
        f"{''.join(map(_paragraph, paragraphs))}"
        "</office:text></office:body></office:document-content>",
        "styles.xml": f"<office:document-styles {_NAMES}><office:styles>{_styles()}"
        "</office:styles></office:document-styles>",
    }
    listed = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{kind}"/>'
        for name, kind in {"/": _KIND, **dict.fromkeys(parts, "text/xml")}.items()
    )
    parts["META-INF/manifest.xml"] = (
        f'<manifest:manifest xmlns:manifest="{_STANDARD}:manifest:1.0" manifest:version="1.2">'
        f"{listed}</manifest:manifest>"
    )
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("mimetype", _KIND, zipfile.ZIP_STORED)
        for name, content in parts.items():
            package.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{content}')
    return archive.getvalue()


def _styles() -> str:
    headings = "".join(
        f'<style:style style:name="Heading_20_{level}" style:display-name="Heading {level}" '
        f'style:family="paragraph" style:default-outline-level="{level}">'
        '<style:paragraph-properties fo:margin-top="12pt" fo:margin-bottom="6pt" '
        f'fo:keep-with-next="always"/><style:text-properties fo:font-size="{points}pt" {_BOLD}/>'
        "</style:style>"
        for level, points in enumerate(_HEADING_POINTS, 1)
    )
    return (
        '<style:style style:name="Text_20_body" style:display-name="Text body" '
        'style:family="paragraph"><style:paragraph-properties fo:margin-bottom="8pt"/>'
        f"</style:style>{headings}"
    )


def _paragraph(paragraph: Styled) -> str:
    level, text = without_mark(paragraph)
    within = "".join(_span(piece, kind) for piece, kind in text.pieces())
    if not level:
        return f'<text:p text:style-name="Text_20_body">{within}</text:p>'
    style = f'text:style-name="Heading_20_{level}" text:outline-level="{level}"'
    return f"<text:h {style}>{within}</text:h>"


def _span(text: str, kind: int) -> str:
    spelt = _SPELT_OUT.sub(lambda found: _ELEMENTS[found[0]], escape(storable(text)))
    return f'<text:span text:style-name="T{kind}">{spelt}</text:span>' if kind else spelt
