"""The manual's Markdown files, read as HTML and as sections to search."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from cnstudio.locations import RESOURCES

SHIPPED = RESOURCES.parent  # laid out as in the checkout, so that the pages' links hold
FOLDER = SHIPPED / "docs"
_CONTENTS = {
    "Guides": ("installing", "for-writers", "for-labs", "for-researchers", "troubleshooting"),
    "The screens": (
        "writing",
        "suggestions",
        "temperature",
        "files-and-corpora",
        "studies",
        "analysis",
        "predicting-ratings",
        "models",
    ),
    "Methods": ("scores", "guard", "notes", "experiments", "measurements", "speed"),
    "Reference": ("command-line", "python", "files", "formats", "../CHANGELOG"),
    "For contributors": ("../CONTRIBUTING", "architecture", "releasing"),
}
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass
class Section:
    heading: str
    anchor: str
    text: str


@dataclass(frozen=True)
class Page:
    path: Path
    html: str
    sections: list[Section]

    @property
    def title(self) -> str:
        return self.sections[0].heading


def contents() -> dict[str, list[Page]]:
    """A page that is missing from a damaged installation is left out."""
    paths = {part: [FOLDER / f"{name}.md" for name in names] for part, names in _CONTENTS.items()}
    return {part: [*map(read_page, filter(Path.is_file, each))] for part, each in paths.items()}


def read_page(path: Path) -> Page:
    return _read(path.resolve())


@cache
def _read(path: Path) -> Page:
    source = path.read_text(encoding="utf-8")
    if path.suffix != ".md":
        source = f"# {path.name}\n{textwrap.indent(source, '    ')}"
    tokens = _MARKDOWN.parse(source)
    sections: list[Section] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text = "".join(
            each.content or (" " if "break" in each.type else "") for each in token.children or []
        )
        if before and before.type == "heading_open":
            # The anchor that the page has on the web.
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            before.attrSet("id", anchor)
            sections.append(Section(text, anchor, text))
        elif sections:
            sections[-1].text += f" {text or token.content}"
    return Page(path, _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), sections)


def search(query: str) -> list[tuple[Page, Section]]:
    """The sections that have every word, those with one in their heading first."""
    words = query.casefold().split()
    found = [
        (page, section)
        for pages in contents().values()
        for page in pages
        for section in page.sections
        if all(word in section.text.casefold() for word in words)
    ]
    return sorted(found, key=lambda each: not any(w in each[1].heading.casefold() for w in words))
