"""How the editor's text marks a heading."""

import re

from cnstudio.files.documents.styled import BOLD, Styled

_HEADING = re.compile(r"(#{1,6}) (.*\S.*)", re.DOTALL)


def marked(level: int, text: Styled) -> Styled:
    """Level 0 is prose. A heading is bold by being one, so its bold is no emphasis."""
    if not (level and text.text.strip()):
        return text
    pieces = ((piece, kind & ~BOLD) for piece, kind in text.strip().pieces())
    return Styled.of([(f"{heading_mark(level)} ", 0), *pieces])


def heading_mark(level: int) -> str:
    return "#" * min(level, 6)


def without_mark(paragraph: Styled) -> tuple[int, Styled]:
    level, text = unmarked(paragraph.text)
    return level, paragraph.part(len(paragraph.text) - len(text))


def unmarked(paragraph: str) -> tuple[int, str]:
    heading = _HEADING.fullmatch(paragraph)
    return (len(heading[1]), heading[2]) if heading else (0, paragraph)
