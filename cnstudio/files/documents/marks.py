"""How the editor's text marks a heading."""

import re

_HEADING = re.compile(r"(#{1,6}) (.*\S.*)", re.DOTALL)


def marked(level: int, text: str) -> str:
    """Level 0 is prose."""
    return f"{'#' * min(level, 6)} {text.strip()}" if level and text.strip() else text


def unmarked(paragraph: str) -> tuple[int, str]:
    heading = _HEADING.fullmatch(paragraph)
    return (len(heading[1]), heading[2]) if heading else (0, paragraph)
