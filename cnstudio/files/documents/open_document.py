"""OpenDocument's .odt: the body as it reads with every tracked change accepted."""

from collections.abc import Iterator
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.documents.marks import marked
from cnstudio.files.documents.package import Element, Package, attribute, name

_LEFT_OUT = {
    "tracked-changes",
    "annotation",
    "note",
    "frame",
    "custom-shape",
    "table-of-content",
    "ruby-text",
}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\u2028"}


def read(path: Path) -> list[str]:
    package = Package(path)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UserError(f"{path} has a password. Save a copy without one, and open that.")
    body = package.xml("content.xml").find("{*}body/{*}text")
    if body is None:
        raise package.unreadable()
    return list(_paragraphs(body))


def _paragraphs(parent: Element) -> Iterator[str]:
    for child in parent:
        if name(child) in ("p", "h"):
            depth = attribute(child, "outline-level")
            level = int(depth) if depth.isdecimal() and len(depth) < 3 else int(name(child) == "h")
            yield marked(level, "".join(_text(child)))
        elif name(child) not in _LEFT_OUT:
            yield from _paragraphs(child)


def _text(parent: Element) -> Iterator[str]:
    yield (parent.text or "").replace("\n", " ")
    for child in parent:
        if name(child) in _CHARACTERS:
            yield _CHARACTERS[name(child)]
        elif name(child) not in _LEFT_OUT:
            yield from _text(child)
        yield (child.tail or "").replace("\n", " ")
