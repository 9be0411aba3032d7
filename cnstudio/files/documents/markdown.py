"""Markdown, of whose marks only the headings' are kept."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.files.documents.markdown_extras import METADATA, without_extras
from cnstudio.files.documents.marks import marked, unmarked
from cnstudio.files.documents.plain import LIMIT_MEGABYTES, LINE_END, split_paragraphs

_MOST_MARKS = 300_000  # each takes the parser a kilobyte
_ADDRESS_DEFINITION = re.compile(r"\[[^\]\n]+\]:\s*(?:[<#/]|\S*?(?:[:/]|\.[a-z])\S)")
# Other words in angle brackets are the writer's own.
_HTML_TAG = re.compile(
    r"</?(a|b|big|blockquote|br|center|cite|del|details|div|em|figcaption|figure|font|h[1-6]|hr|i"
    r"|img|ins|li|mark|ol|p|s|section|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr"
    r"|u|ul)(?:\s[^=]*=.*|\s*/?>)",
    re.DOTALL | re.IGNORECASE,
)
_ENDS_A_LINE = ("br", "div", "li", "p", "td", "th")
_BLANK_LINE = re.compile(r"\u2028\s*\u2028")
_SCENE_BREAK = re.compile(r"\s*(?:\*\s*){3,}")
_MARK = re.compile(r"[\\`*_\[\]<{}|~]|&(?=#?\w+;)|^[-+=#>%]|%(?=%)|(?<=%)%|(?<= )#(?=#*$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


class _Parser(MarkdownIt):
    """No address is followed or shown, so any will do."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def _address_definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line such as "[Mara]: Hello." is speech."""
    start = state.bMarks[line] + state.tShift[line]
    return bool(_ADDRESS_DEFINITION.match(state.src, start)) and reference(state, line, end, silent)


# In prose an indent is no code, and a dash opens speech.
_MARKDOWN = _Parser().disable(["code", "list", "html_block"]).enable(["table", "strikethrough"])
_MARKDOWN.block.ruler.at("reference", _address_definition)
_MARKDOWN.use(footnote_plugin, always_match_refs=True)


def read(path: Path) -> list[str]:
    source = without_extras(LINE_END.sub("\n", read_text_file(path, LIMIT_MEGABYTES)))
    if sum(map(source.count, "\n*_[<>`|~\\")) > _MOST_MARKS:
        raise UserError(
            f"{path} is over the limit of {_MOST_MARKS:,} lines and marks. Split it into parts."
        )
    paragraphs: list[str] = []
    level = 0
    for block in _MARKDOWN.parse(source):
        if block.type == "footnote_block_open":  # they are all gathered at the end
            break
        if block.type == "heading_open":
            level = int(block.tag[1])
        elif block.type == "inline":
            text = "".join(_texts(block.children or []))
            paragraphs.append(marked(level, text.strip("\u2028")))
            level = 0
        elif block.type == "hr":
            paragraphs.append("* * *")
        elif block.content:
            paragraphs += split_paragraphs(block.content)
    return paragraphs


def encode(paragraphs: Sequence[str]) -> bytes:
    parts = (part.strip() for paragraph in paragraphs for part in _BLANK_LINE.split(paragraph))
    source = "\n\n".join(_block(part) for part in parts if part) + "\n"
    return (source.replace(":", "\\:", 1) if METADATA.match(source) else source).encode()


def _texts(parts: Sequence[Token]) -> Iterator[str]:
    is_address = False
    for part in parts:
        if part.markup == "autolink":
            is_address = part.type == "link_open"
        elif part.type.endswith("break"):
            yield "\u2028"
        elif part.type == "html_inline" and (tag := _HTML_TAG.fullmatch(part.content)):
            yield "\u2028" if tag[1].lower() in _ENDS_A_LINE else ""
        elif part.type != "image" and not is_address:
            yield part.content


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
