"""Cutting a text into passages that fit the models' windows."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable

import numpy as np

from cnstudio.text.headings import possible_heading_starts
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import Span

# A token is at least a byte, so this bounds the language model's context whatever the text is.
MAX_PASSAGE_BYTES = 2000
_SHORTEST_PASSAGE_CHARACTERS = 300
_HASHED_CHARACTERS = 24


def passage_spans(text: str, fits_encoder: Callable[[str], bool]) -> list[Span]:
    """Cover a normalised text with passages, leaving out only the spaces between them.

    A stretch that does not fit is cut at its strongest boundary, and so on. Headings beat
    paragraph ends, then come sentence ends and spaces, and a hash of the characters around a
    boundary settles the rest. Strength does not depend on position, so an edit moves only the cuts
    near it, and a chapter is cut alike alone and in its book.
    """
    starts = sentence_starts(text)
    headings = possible_heading_starts(text)
    strengths = np.array([_strength(text, start) | (start in headings) << 33 for start in starts])

    def best_cut(start: int, end: int) -> int:
        margin = min(_SHORTEST_PASSAGE_CHARACTERS, (end - start) // 3)
        low, high = start + margin, end - margin
        first, after = bisect_right(starts, low), bisect_left(starts, high)
        if first < after:
            return starts[first + int(strengths[first:after].argmax())]
        # Only a short stretch is searched, or a long unpunctuated text would take quadratic time.
        high = min(high, low + MAX_PASSAGE_BYTES)
        spaces = [cut for cut in range(low + 1, high) if text[cut - 1] == " "]
        return max(spaces, key=lambda cut: _strength(text, cut), default=(low + high) // 2)

    spans: list[Span] = []
    pending = [(0, len(text))] if text else []
    while pending:
        start, end = pending.pop()
        if end - start <= MAX_PASSAGE_BYTES:
            passage = text[start:end]
            if len(passage.encode()) <= MAX_PASSAGE_BYTES and fits_encoder(passage):
                spans.append((start, end))
                continue
        left_end = right_start = best_cut(start, end)
        while text[left_end - 1] in " \n":
            left_end -= 1
        while text[right_start] in " \n":
            right_start += 1
        pending += [(right_start, end), (start, left_end)]
    return spans


def _strength(text: str, cut: int) -> int:
    """The hash fills 32 bits, and a paragraph's end sets the next."""
    around = text[max(cut - _HASHED_CHARACTERS, 0) : cut + _HASHED_CHARACTERS]
    return (text[cut - 1] == "\n") << 32 | zlib.crc32(around.encode())
