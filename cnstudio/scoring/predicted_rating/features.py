"""What scoring has measured of a text by the time that it asks for a rating."""

import math
from typing import NamedTuple

from cnstudio.scoring.guard.reading import Reading

COVERAGE = 0.95  # of a prediction interval
# DSI and the distance from other texts both rise with padding, so a text with any gets no rating.
SENSE_NEEDED = 0.95


class Features(NamedTuple):
    text: str  # normalised
    words: int
    dsi: float
    reading: Reading

    @property
    def own_predictors(self) -> list[float]:
        return [self.dsi, math.log1p(self.reading.total.bounded_surprisal)]

    @property
    def makes_sense(self) -> bool:
        return self.reading.sense >= SENSE_NEEDED
