"""Telling the headings of a normalised text from its prose."""

from itertools import pairwise

import regex

from cnstudio.text.memo import Memo
from cnstudio.text.normalise import SCENE_BREAK, paragraphs_of

_LONGEST_HEADING = 100
PARAGRAPH = regex.compile(r".+")
_NUMBER = (
    r"\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]\w+)?)"
)
# From the surest guess to the least sure.
_PLAIN_HEADING = regex.compile(
    rf"""
    (?P<named>
        (?: (?i:chapter|part|book|act|scene) [ ] (?:{_NUMBER}) | (?i:prologue|epilogue|interlude) )
        (?: [ ]? [.:—–-] .* | [ ] \p{{Lu}} .* [^.,] )? )
    # A lone "I" is a sentence just begun.
    | (?P<number> (?: \d{{1,3}} | [IVXL]{{2,}} | [VX] | I(?=\.) ) \.? )
    | (?P<capitals> (?= .* \p{{Lu}}{{3}} ) [\p{{Lu}}\d] [^\p{{Ll}}"]* [\p{{Lu}}\d] )
    """,
    regex.VERBOSE,
)
_ENDS_LIKE_PROSE = regex.compile(r"""[.,;:!?"'—]\Z""")


def is_heading(paragraph: str) -> bool:
    """By its wording alone: "Chapter 2", a number, a line in capitals, or a scene break."""
    return paragraph == SCENE_BREAK or bool(guessed_heading(paragraph))


def guessed_heading(paragraph: str) -> str:
    """Its kind, which is "named", "number" or "capitals". Empty for prose."""
    found = len(paragraph) <= _LONGEST_HEADING and _PLAIN_HEADING.fullmatch(paragraph)
    return (found.lastgroup or "") if found else ""


def possible_heading_starts(text: str) -> set[int]:
    """Where a heading, or a run of them, follows prose. Any short, unpunctuated line may be one."""
    starts, paragraphs = paragraphs_of(text)
    marked = zip(starts, _may_be_heading.each(paragraphs), strict=True)
    return {start for (_, before), (start, this) in pairwise(marked) if this and not before}


@Memo
def _may_be_heading(paragraph: str) -> bool:
    return len(paragraph) <= _LONGEST_HEADING and (
        not _ENDS_LIKE_PROSE.search(paragraph) or is_heading(paragraph)
    )
