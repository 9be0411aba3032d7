"""The names of styles and fields, which are the same in .docx and .rtf, and English in any Word."""

import re

_HEADING_STYLE = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_CONTENTS_STYLE = re.compile(
    r"(?:toc|contents|index) (?:[1-9]|heading)|table of (?:figures|authorities)", re.IGNORECASE
)
_GENERATED_FIELD = re.compile(r"\s*(?:TOC|TOA|INDEX|BIBLIOGRAPHY|NOTEREF)\b", re.IGNORECASE)
_BODY_TEXT = 9


def heading_level(style_name: str) -> int:
    """0 for any other style."""
    heading = _HEADING_STYLE.fullmatch(style_name)
    return int(heading[1] or 1) if heading else 0


def level_of_outline(outline_level: int) -> int:
    return outline_level + 1 if 0 <= outline_level < _BODY_TEXT else 0


def is_contents_style(style_name: str) -> bool:
    return bool(_CONTENTS_STYLE.fullmatch(style_name))


def is_generated_field(instruction: str) -> bool:
    """Whether its result is a list or a note's number, which the program wrote."""
    return bool(_GENERATED_FIELD.match(instruction))
