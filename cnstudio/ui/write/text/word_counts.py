"""Counting a draft's words, again only in the paragraphs that changed."""

import math
import time

from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

_LEAST_COUNTED = 4  # paragraphs: those of an edit and a selection, however slow the computer


class WordCounts:
    def __init__(self) -> None:
        self._known: dict[str, int] = {}
        self._last: tuple[tuple[str, ...], list[int]] = (), []

    def of(self, *texts: str, seconds: float = math.inf) -> list[int] | None:
        """None if that takes longer. The next call then goes on from there."""
        if texts == self._last[0]:
            return self._last[1]
        known = self._known
        divided = [text.split("\u2029") for text in texts]
        wanted = set().union(*divided)
        deadline = time.monotonic() + seconds
        for number, paragraph in enumerate(wanted - known.keys()):
            if number >= _LEAST_COUNTED and time.monotonic() > deadline:
                return None
            known[paragraph] = count_words(normalise(paragraph).text)
        for paragraph in known.keys() - wanted:
            del known[paragraph]
        self._last = texts, [sum(map(known.__getitem__, paragraphs)) for paragraphs in divided]
        return self._last[1]
