"""Markdown, of whose marks those of headings, italics and bold are kept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from cnstudio.errors import UserError
from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.markdown_extras import METADATA, without_extras
from cnstudio.files.documents.marks import heading_mark, marked, without_mark
from cnstudio.files.documents.plain import LINE_END, read_typed, split_paragraphs
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled, emphasis_of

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
_BLANK_LINE = r"\u2028\s*\u2028"
_EMPHASES = {"em": ITALIC, "i": ITALIC, "cite": ITALIC, "strong": BOLD, "b": BOLD}
_STARS = {ITALIC: "*{}*", BOLD: "**{}**", ITALIC | BOLD: "***{}***"}
_TAGS = {ITALIC: "<i>{}</i>", BOLD: "<b>{}</b>", ITALIC | BOLD: "<b><i>{}</i></b>"}
_LEFT_OUT = {"footnote_ref": LeftOut.NOTE, "image": LeftOut.PICTURE, "link_open": LeftOut.ADDRESS}
_SCENE_BREAK = re.compile(r"\s*(?:\*\s*){3,}")
_MARK = re.compile(r"[\\`*_\[\]<{}|~]|&(?=#?\w+;)|^[-+=#>%]|%(?=%)|(?<=%)%|(?<= )#(?=#*$)")
_LIST_NUMBER = re.compile(r"^\d+[.)]")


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


def read(path: Path, left_out: Counter[LeftOut]) -> list[Styled]:
    source = without_extras(LINE_END.sub("\n", read_typed(path)), left_out)
    if sum(map(source.count, "\n*_[<>`|~\\")) > _MOST_MARKS:
        raise UserError(
            f"{path} is over the limit of {_MOST_MARKS:,} lines and marks. Split it into parts."
        )
    paragraphs: list[Styled] = []
    level = 0
    for block in _MARKDOWN.parse(source):
        if block.type == "footnote_block_open":  # they are all gathered at the end
            break
        if block.type == "heading_open":
            level = int(block.tag[1])
        elif block.type == "inline":
            parts = block.children or []
            left_out.update(_LEFT_OUT[part.type] for part in parts if part.type in _LEFT_OUT)
            text = Styled.of(_pieces(parts))
            paragraphs.append(marked(level, text.strip("\u2028")))
            level = 0
        elif block.type == "table_open":
            left_out[LeftOut.TABLE] += 1
        elif block.type == "hr":
            paragraphs.append(Styled("* * *"))
        elif block.content:
            paragraphs += map(Styled, split_paragraphs(block.content))
    return paragraphs


def encode(paragraphs: Sequence[Styled]) -> bytes:
    parts = (part.strip() for paragraph in paragraphs for part in paragraph.split(_BLANK_LINE))
    source = "\n\n".join(_block(part) for part in parts if part.text) + "\n"
    return (source.replace(":", "\\:", 1) if METADATA.match(source) else source).encode()


def _pieces(parts: Sequence[Token]) -> Iterator[tuple[str, int]]:
    is_address, depths = False, Counter[int]()
    for part in parts:
        kind = emphasis_of(depths[ITALIC] > 0, depths[BOLD] > 0)
        if part.markup == "autolink":
            is_address = part.type == "link_open"
        elif part.tag in _EMPHASES:
            depths[_EMPHASES[part.tag]] += part.nesting
        elif part.type.endswith("break"):
            yield "\u2028", kind
        elif part.type == "html_inline" and (tag := _HTML_TAG.fullmatch(part.content)):
            depths[_EMPHASES.get(tag[1].lower(), 0)] += -1 if tag[0].startswith("</") else 1
            yield "\u2028" if tag[1].lower() in _ENDS_A_LINE else "", kind
        elif part.type != "image" and not is_address:
            yield part.content, kind


def _block(paragraph: Styled) -> str:
    """What the writer typed stays text, here and in any other reader of Markdown."""
    if _SCENE_BREAK.fullmatch(paragraph.text):
        return "* * *"
    level, text = without_mark(paragraph)
    lines = [_line(line.strip()) for line in text.split("\u2028")]
    return f"{heading_mark(level)} {' '.join(lines).strip()}" if level else "\\\n".join(lines)


def _line(line: Styled) -> str:
    """Stars fail beside some punctuation, and there HTML's tags serve, as Markdown allows."""
    escaped = line.sub(_MARK, lambda mark: f"\\{mark[0]}")
    escaped = escaped.sub(_LIST_NUMBER, lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}")
    if not line.emphasis:
        return escaped.text
    starred = _with_marks(escaped, _STARS)
    read = Styled.of(_pieces(_MARKDOWN.parseInline(starred)[0].children or []))
    is_right = _with_marks(read, _TAGS) == _with_marks(line, _TAGS)
    return starred if is_right else _with_marks(escaped, _TAGS)


def _with_marks(text: Styled, marks: dict[int, str]) -> str:
    """The spaces at the ends of a stretch stay outside its marks."""
    return "".join(
        piece.replace(words, marks[kind].format(words), 1)
        if kind and (words := piece.strip())
        else piece
        for piece, kind in text.pieces()
    )
