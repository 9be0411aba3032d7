"""The formatting of a .docx file's paragraphs and runs, their own and from their styles."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cnstudio.files.documents.word_names import heading_level, is_contents_style, level_of_outline
from cnstudio.files.package import Element, attribute, name

_Changes = dict[str, Any]  # by the fields of `Format`
_EMPHASES = {"i": "is_italic", "b": "is_bold"}
_READ = [f"{{*}}{tag}" for tag in ("vanish", "outlineLvl", "framePr", "rPr", *_EMPHASES)]
_LONGEST_ANCESTRY = 20  # styles may be based on each other in a circle


class Format(NamedTuple):
    level: int = 0  # of a heading
    is_contents: bool = False
    runs_on: bool = False  # into the next paragraph: it is a drop cap, or its end was deleted
    is_hidden: bool = False
    is_italic: bool = False
    is_bold: bool = False


class Styles:
    def __init__(self, styles: Iterable[Element]) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._known: dict[str, _Changes] = {}

    def of_paragraph(self, paragraph: Element) -> Format:
        return self._formatted(Format(), next(paragraph.iterchildren("{*}pPr"), None))

    def of_run(self, run: Element, paragraph: Format) -> Format:
        return self._formatted(paragraph, next(run.iterchildren("{*}rPr"), None))

    def _formatted(self, around: Format, properties: Element | None) -> Format:
        if properties is None:
            return around
        style = attribute(next(properties.iterchildren("{*}pStyle", "{*}rStyle"), None), "val")
        changes = self._of_style(style)
        # A run's style turns its paragraph's italics over, as for a title within a quotation.
        turned = {
            key: False for key in _EMPHASES.values() if changes.get(key) and getattr(around, key)
        }
        changes = changes | turned | _changes(properties)
        return around._replace(**changes) if changes else around

    def _of_style(self, style_id: str, depth: int = 0) -> _Changes:
        if not style_id or style_id not in self._styles or depth > _LONGEST_ANCESTRY:
            return {}
        if style_id not in self._known:
            style = self._styles[style_id]
            called = attribute(style.find("{*}name"), "val")
            changes = self._of_style(attribute(style.find("{*}basedOn"), "val"), depth + 1).copy()
            changes["is_contents"] = is_contents_style(called)
            for properties in style.iterchildren("{*}pPr", "{*}rPr"):
                changes |= _changes(properties)
            if level := heading_level(called):
                changes["level"] = level
            self._known[style_id] = changes
        return self._known[style_id]


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _changes(properties: Element) -> _Changes:
    changes: _Changes = {}
    for child in properties.iterchildren(*_READ):
        match tag := name(child):
            case "i" | "b":
                changes[_EMPHASES[tag]] = is_on(child)
            case "vanish":
                changes["is_hidden"] = is_on(child)
            case "outlineLvl" if (level := attribute(child, "val")[:2]).isdecimal():
                changes["level"] = level_of_outline(int(level))
            case "framePr":
                changes["runs_on"] = attribute(child, "dropCap") in ("drop", "margin")
            case "rPr" if any(name(mark) in ("del", "moveFrom") for mark in child):
                changes["runs_on"] = True
    return changes
