"""OpenDocument's .odt: the body as it prints with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.marks import marked
from cnstudio.files.documents.styled import Styled, emphasis_of
from cnstudio.files.documents.word_names import heading_level, is_contents_style
from cnstudio.files.documents.xml_text import AS_SPACES
from cnstudio.files.package import Element, Package, attribute, name

_LEFT_OUT = {
    *("tracked-changes", "annotation", "note", "note-ref", "ruby-text", "number"),
    *("placeholder", "script", "forms", "covered-table-cell"),
    *("table-of-content", "alphabetical-index", "illustration-index", "table-index"),
    *("object-index", "user-index", "bibliography"),
}
_COUNTED = {
    "note": LeftOut.NOTE,
    "annotation": LeftOut.COMMENT,
    "frame": LeftOut.PICTURE,
    "custom-shape": LeftOut.PICTURE,
    "a": LeftOut.ADDRESS,
    "table": LeftOut.TABLE,
    "table-of-content": LeftOut.CONTENTS,
    "changed-region": LeftOut.TRACKED,
}
_BOLD_WEIGHTS = ("bold", "600", "700", "800", "900")
_DRAWING = ":drawing:"  # in the namespace of pictures, shapes and text boxes
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\u2028"}
_LONGEST_ANCESTRY = 20  # styles may be based on each other in a circle


def read(path: Path, left_out: Counter[LeftOut]) -> list[Styled]:
    package = Package.of_document(path)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UserError(f"{path} has a password. Save a copy without one, and open that.")
    content = package.xml("content.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise package.unreadable()
    parts = [package.xml("styles.xml"), content] if "styles.xml" in package else [content]
    styles = (style for part in parts for style in part.iterfind("*/{*}style"))
    left_out[LeftOut.FORMATTING] += 1
    left_out.update(_COUNTED[name(each)] for each in body.iter(*(f"{{*}}{n}" for n in _COUNTED)))
    margins = (each for part in parts for each in part.iterfind("{*}master-styles//{*}p"))
    left_out[LeftOut.HEADER] += any(each.text or len(each) for each in margins)
    return list(_Body(styles, left_out).paragraphs(body))


class _Body:
    def __init__(self, styles: Iterable[Element], left_out: Counter[LeftOut]) -> None:
        self._left_out = left_out
        stated = {_key(style): _properties(style) for style in styles}
        self._styles: dict[tuple[bool, str], dict[str, str]] = {}
        for (is_span, called), own in stated.items():
            properties = dict(own)
            for _ in range(_LONGEST_ANCESTRY):
                parent = stated.get((is_span, properties.pop("parent", "")), {})
                properties = parent | properties
            self._styles[is_span, called] = properties

    def paragraphs(self, parent: Element) -> Iterator[Styled]:
        for child in parent:
            if (kind := name(child)) not in ("p", "h"):
                yield from () if _is_left_out(child) else self.paragraphs(child)
            elif child.text or len(child):
                style = self._styles.get((False, attribute(child, "style-name")), {})
                if "contents" in style or any(map(_is_hidden, child.iter("{*}hidden-paragraph"))):
                    continue
                depth = attribute(child, "outline-level") or style.get("level", "")
                level = int(depth) if depth.isdecimal() and len(depth) < 3 else int(kind == "h")
                yield marked(level, Styled.of(self._text(child, style)))

    def _text(self, parent: Element, style: dict[str, str]) -> Iterator[tuple[str, int]]:
        is_italic = style.get("font-style") in ("italic", "oblique")
        kind = emphasis_of(is_italic, style.get("font-weight") in _BOLD_WEIGHTS)

        def shown(text: str | None) -> tuple[str, int]:
            if text and style.get("display") == "none":
                self._left_out[LeftOut.HIDDEN] += 1
                return "", kind
            return (text or "").translate(AS_SPACES), kind

        yield shown(parent.text)
        for child in parent:
            if name(child) in _CHARACTERS:
                yield shown(_CHARACTERS[name(child)])
            elif not _is_left_out(child):
                own = self._styles.get((True, attribute(child, "style-name")), {})
                yield from self._text(child, style | own)
            yield shown(child.tail)


def _key(style: Element) -> tuple[bool, str]:
    """A paragraph's style and a span's may have one name."""
    return attribute(style, "family") == "text", attribute(style, "name")


def _properties(style: Element) -> dict[str, str]:
    """Only those that it sets itself."""
    called = attribute(style, "name").replace("_20_", " ")
    properties = {
        "parent": attribute(style, "parent-style-name"),
        "level": attribute(style, "default-outline-level") or str(heading_level(called) or ""),
        "contents": called if is_contents_style(called) else "",
    }
    for key in ("display", "font-style", "font-weight"):
        properties[key] = attribute(style.find("{*}text-properties"), key)
    return {key: value for key, value in properties.items() if value}


def _is_left_out(element: Element) -> bool:
    return name(element) in _LEFT_OUT or _DRAWING in str(element.tag) or _is_hidden(element)


def _is_hidden(element: Element) -> bool:
    """Or it is the prompt in a box that nobody has filled."""
    flags = (attribute(element, each) for each in ("is-hidden", "showing-place-holder"))
    return "true" in flags or attribute(element, "display") == "none"
