"""Reading and writing a file that holds one text."""

from pathlib import Path

from markdown_it import MarkdownIt

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.decoding import read_text_file

DOCUMENT_SUFFIXES = (".txt", ".md")
_LIMIT_MEGABYTES = 10
# An indented paragraph is prose here, not code, and what looks like HTML stays as it was typed.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("code")


def read_document(path: Path) -> str:
    """The text, with a blank line between paragraphs and without Markdown's marks."""
    suffix = path.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise UserError(f"Cannot open {path} as a text. Save it as .txt or .md and try again.")
    text = read_text_file(path, _LIMIT_MEGABYTES)
    return _without_markup(text) if suffix == ".md" else text


def write_document(path: Path, draft: str) -> None:
    """As plain text that reads back with the same paragraphs."""
    write_for_user(path, (draft.replace("\u2029", "\n\n").replace("\u2028", "\n") + "\n").encode())


def _without_markup(markdown: str) -> str:
    paragraphs = []
    for block in _MARKDOWN.parse(markdown):
        if block.children:
            paragraphs.append(
                "".join(
                    "\n" if part.type.endswith("break") else part.content
                    for part in block.children
                    if part.type != "image"
                )
            )
        elif block.type == "hr":
            paragraphs.append(block.markup)
        elif block.content:
            paragraphs.append(block.content)
    return "\n\n".join(paragraphs)
