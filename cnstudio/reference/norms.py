"""How reference texts score at each length."""

from collections import defaultdict
from collections.abc import Mapping
from sqlite3 import Connection
from typing import TYPE_CHECKING, Self

import numpy as np

from cnstudio.metrics import Floats, ranks
from cnstudio.reference.file import SINGLE, from_blob, to_blob

if TYPE_CHECKING:
    from sqlite_utils import Database


class Norms:
    def __init__(self, scores: Mapping[str, Mapping[int, Floats]]) -> None:
        """`scores[measure][words]` lists the same reference texts in the same order throughout."""
        self._scores = scores
        self._lengths = sorted(next(iter(scores.values())))
        self._quantiles = {
            measure: np.stack([ranks.quantiles(by_length[words]) for words in self._lengths])
            for measure, by_length in scores.items()
        }

    @classmethod
    def read(cls, database: Connection) -> Self:
        scores: dict[str, dict[int, Floats]] = defaultdict(dict)
        for measure, words, blob in database.execute("SELECT measure, words, scores FROM norms"):
            scores[measure][words] = from_blob(blob, SINGLE)
        return cls(dict(scores))

    def write(self, database: "Database") -> None:
        database.table("norms").delete_where()
        database.table("norms").insert_all(
            {"measure": measure, "words": words, "scores": to_blob(scores, SINGLE)}
            for measure, by_length in self._scores.items()
            for words, scores in by_length.items()
        )

    @property
    def measures(self) -> list[str]:
        return list(self._scores)

    @property
    def lengths(self) -> list[int]:
        return self._lengths

    @property
    def longest(self) -> int:
        return self._lengths[-1]

    def quantiles(self, measure: str, words: int) -> Floats:
        """Interpolated between measured lengths; a longer text gets those of the longest."""
        place = self._place(words)
        below, above = self._quantiles[measure][[int(np.floor(place)), int(np.ceil(place))]]
        blended: Floats = below + (above - below) * (place % 1)
        return blended

    def percentile(self, measure: str, words: int, value: float) -> float:
        return 100 * ranks.share_below(value, self.quantiles(measure, words))

    def nearest_length(self, words: int) -> int:
        return self._lengths[round(self._place(words))]

    def scores_near(self, measure: str, words: int) -> Floats:
        """The reference texts' own scores, at the measured length nearest to `words`."""
        return self._scores[measure][self.nearest_length(words)]

    def _place(self, words: int) -> float:
        steps = range(len(self._lengths))
        return float(np.interp(np.log(max(words, 1)), np.log(self._lengths), steps))
