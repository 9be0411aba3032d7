"""Paragraphs and words so long that the editor would lag, as it lays out all of one at each key."""

import re

from cnstudio.errors import UserError

_LONGEST_PARAGRAPH = 100_000  # characters; some 18,000 words
_LONGEST_WORD = 10_000  # here the time grows with the square
_WORD = re.compile(r"[^ \t\r\n\u2028\u2029]+")
_PARAGRAPH = re.compile(r"[^\r\n\u2029]+")
_FULL_LINE = 0.75  # of the usual one
_SENTENCE_ENDS = tuple(".!?\"'”’…")


def divided(paragraph: str) -> list[str]:
    """A whole book may be wrapped with no blank line. An indent or a short line then divides it."""
    if len(paragraph) <= _LONGEST_PARAGRAPH:
        return [paragraph]
    lines = paragraph.split("\u2028")
    full = _FULL_LINE * sorted(map(len, lines))[len(lines) // 2]
    margin = min(map(_indent, lines))
    parts = [[lines[0]]]
    for line in lines[1:]:
        last = parts[-1][-1].rstrip()
        if _indent(line) > margin or (len(last) < full and last.endswith(_SENTENCE_ENDS)):
            parts.append([])
        parts[-1].append(line)
    return ["\u2028".join(part) for part in parts]


def long_paragraphs(text: str, characters: int) -> str:
    """Those of at least that length, so that a search for something so long need not read all."""
    paragraphs = text.replace("\n", "\u2029").split("\u2029")
    return "\u2029".join([each for each in paragraphs if len(each) >= characters])


def check_editable(source: str, text: str) -> None:
    text = long_paragraphs(text, _LONGEST_WORD)
    for pattern, longest, what, remedy in (
        (_WORD, _LONGEST_WORD, "with no space", "Remove them"),
        (_PARAGRAPH, _LONGEST_PARAGRAPH, "in one paragraph", "Put blank lines between paragraphs"),
    ):
        found = max(map(len, pattern.findall(text)), default=0)
        if found > longest:
            raise UserError(
                f"{source} has {found:,} characters {what}, and Write's limit is {longest:,}. "
                f"{remedy}, or score it on Score files."
            )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
