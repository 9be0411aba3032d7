"""Markdown, of whose marks only the headings' are kept."""

import re
from collections.abc import Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cnstudio.files.decoding import read_text_file
from cnstudio.files.documents.marks import marked, unmarked
from cnstudio.files.documents.plain import LIMIT_MEGABYTES, split_paragraphs

# In prose an indent is no code, and a dash opens speech. These and HTML stay as they were typed.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["code", "list", "reference"])
_FRONT_MATTER = re.compile(r"\A---\s*\n\w[\w -]*:.*?\n(?:---|\.\.\.)[^\S\n]*(?:\n|\Z)", re.DOTALL)
_BLANK_LINE = re.compile(r"\u2028\s*\u2028")
_SCENE_BREAK = re.compile(r"\s*(?:\*\s*){3,}")
_MARK = re.compile(r"[\\`*_\[\]<]|&(?=#?\w+;)|^[-+=#>~]|(?<= )#(?=#*$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def read(path: Path) -> list[str]:
    source = _FRONT_MATTER.sub("", read_text_file(path, LIMIT_MEGABYTES))
    paragraphs: list[str] = []
    level = 0
    for block in _MARKDOWN.parse(source):
        if block.type == "heading_open":
            level = int(block.tag[1])
        elif block.children:
            paragraphs.append(marked(level, "".join(map(_text, block.children))))
            level = 0
        elif block.type == "hr":
            paragraphs.append("* * *")
        elif block.content:
            paragraphs += split_paragraphs(block.content)
    return paragraphs


def encode(paragraphs: Sequence[str]) -> bytes:
    parts = (part.strip() for paragraph in paragraphs for part in _BLANK_LINE.split(paragraph))
    blocks = [_block(part) for part in parts if part]
    return ("\n\n".join(blocks) + "\n").encode()


def _text(part: Token) -> str:
    if part.type.endswith("break"):
        return "\u2028"
    return "" if part.type == "image" else part.content


def _block(paragraph: str) -> str:
    """What the writer typed stays text, here and in any other reader of Markdown."""
    if _SCENE_BREAK.fullmatch(paragraph):
        return "* * *"
    level, text = unmarked(paragraph)
    lines = [
        _LIST_NUMBER.sub(r"\1\\\2", _MARK.sub(r"\\\g<0>", line.strip()))
        for line in text.split("\u2028")
    ]
    return marked(level, (" " if level else "\\\n").join(lines))
