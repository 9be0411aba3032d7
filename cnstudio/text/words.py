"""The words of a normalised text, as a writer counts them and as a lexicon lists them."""

import regex

from cnstudio.text.memo import Memo

_CHUNK = regex.compile(r"[^\s—–]+")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_LEXICAL_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+)*")

Span = tuple[int, int]


def word_spans(text: str) -> list[Span]:
    """Stretches between spaces or long dashes that hold a letter or a digit."""
    return [chunk.span() for chunk in _CHUNK.finditer(text) if _LETTER_OR_DIGIT.search(chunk[0])]


_counts = Memo(lambda paragraph: len(word_spans(paragraph)))


def count_words(text: str) -> int:
    return sum(_counts.each(text.split("\n\n")))


def lexical_spans(text: str) -> list[Span]:
    """Words without their punctuation; "well-set" is two, and "didn't" is one."""
    return [word.span() for word in _LEXICAL_WORD.finditer(text)]
