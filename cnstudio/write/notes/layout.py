"""A draft cut into passages, with the way between them and the typed positions."""

from bisect import bisect_right

import numpy as np

from cnstudio.scoring.measure import Measurer
from cnstudio.text.normalise import normalise
from cnstudio.text.words import Span

# About 500 words. Past that, one word or sentence barely moves the scores of the whole.
_SHORT_PASSAGES = 4


class Layout:
    def __init__(self, typed: str, measurer: Measurer) -> None:
        self.typed = typed
        self.normalised = normalise(typed)
        self.text = self.normalised.text
        self.spans = measurer.passage_spans(self.text)
        self.passages = [measurer.passage(self.text[start:end]) for start, end in self.spans]
        self.is_long = len(self.spans) > _SHORT_PASSAGES

    def typed_span(self, start: int, end: int) -> Span:
        return self.normalised.typed_span(start, end)

    def position(self, typed_position: int) -> int:
        """Where a place in the typed text stands in the normalised one."""
        return int(np.searchsorted(self.normalised.origins[:, 0], typed_position))

    def passage_at(self, typed_position: int) -> int:
        after = bisect_right(self.spans, self.position(typed_position), key=lambda span: span[0])
        return max(after - 1, 0)

    def frame(self, passage: int) -> Span:
        """What an effect is measured on: a short text whole, or one passage of a long one."""
        return self.spans[passage] if self.is_long else (0, len(self.text))
