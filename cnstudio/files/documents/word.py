"""Word's .docx: the body as it reads with every tracked change accepted."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cnstudio.files.documents.marks import marked, unmarked
from cnstudio.files.documents.package import Element, Package, attribute, name

# Deleted text, text boxes, and the properties in which "tab" is a tab stop.
_LEFT_OUT = {"del", "moveFrom", "txbxContent", "drawing", "pict", "Fallback", "pPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\u2028", "cr": "\u2028", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(path: Path) -> list[str]:
    package = Package(path)
    links = package.xml("_rels/.rels")
    main = [link for link in links if link.get("Type", "").endswith("/officeDocument")]
    document = package.xml(main[0].get("Target", "").lstrip("/")) if main else None
    if document is None or name(document) != "document":
        raise package.unreadable()
    styles = {
        attribute(style, "styleId"): style
        for style in (package.xml("word/styles.xml") if "word/styles.xml" in package else ())
    }
    paragraphs, carried = [], ""
    for paragraph in _paragraphs(document):
        carried += "".join(_text(paragraph))
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:  # or else its end was deleted
            paragraphs.append(marked(_heading_level(paragraph, styles), carried))
            carried = ""
    return [*paragraphs, carried]


def encode(paragraphs: Sequence[str]) -> bytes:
    import docx  # slow to import, and seldom needed

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for paragraph in paragraphs:
        level, text = unmarked(_NOT_IN_XML.sub(" ", paragraph))
        document.add_paragraph(text.replace("\u2028", "\n"), f"Heading {level}" if level else None)
    archive = io.BytesIO()
    document.save(archive)
    return archive.getvalue()


def _paragraphs(parent: Element) -> Iterator[Element]:
    for child in parent:
        gallery = child.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
        if name(child) == "p":
            yield child
        elif name(child) not in _LEFT_OUT and attribute(gallery, "val") != "Table of Contents":
            yield from _paragraphs(child)


def _text(parent: Element) -> Iterator[str]:
    for child in parent:
        kind = name(child)
        hidden = child.find("{*}rPr/{*}vanish") if kind == "r" else None
        if kind in _LEFT_OUT or (
            hidden is not None and attribute(hidden, "val") in ("", "1", "true")
        ):
            continue
        if kind == "t":
            yield (child.text or "").replace("\n", " ")
        elif kind in _CHARACTERS:
            yield _CHARACTERS[kind]
        else:
            yield from _text(child)


def _heading_level(paragraph: Element, styles: dict[str, Element]) -> int:
    """By the style's stored name, which unlike its id is English in every Word."""
    style_id, seen = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), set()
    while style_id in styles and style_id not in seen:
        seen.add(style_id)
        style = styles[style_id]
        if heading := _HEADING_STYLE.fullmatch(attribute(style.find("{*}name"), "val")):
            return int(heading[1] or 1)
        style_id = attribute(style.find("{*}basedOn"), "val")
    return 0
