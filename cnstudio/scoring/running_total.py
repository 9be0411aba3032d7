"""The DSI tally of a text, brought up to date from the sentences that an edit changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.progress import Steps

_FEWEST_SENTENCES = 200  # fewer are soon added up afresh
_MOST_CHANGED = 0.1


class RunningTotal(NamedTuple):
    """In double precision, which no number of edits can wear down to a score's seventh digit."""

    counts: Counter[str]
    total: Floats | None

    @property
    def is_long(self) -> bool:
        return len(self.counts) >= _FEWEST_SENTENCES

    def towards(
        self, sentences: Sequence[str], tally: Callable[[list[str]], Steps[dict[str, Floats]]]
    ) -> Steps["RunningTotal"]:
        counts = Counter(sentences)
        before, total = self
        changed = sorted({sentence for sentence, _ in counts.items() ^ before.items()})
        if len(counts) < _FEWEST_SENTENCES or len(changed) > _MOST_CHANGED * len(counts):
            before, total, changed = Counter(), None, list(counts)
        for sentence, values in (yield from tally(changed)).items():
            change = np.float64(counts[sentence] - before[sentence]) * values
            total = change if total is None else total + change
        return RunningTotal(counts, total)
