"""Linear models on the vectors that scoring takes. docs/guard.md and notes.md have the methods."""

import zlib
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np

from cnstudio.locations import RESOURCES
from cnstudio.metrics import Floats, unit_rows

STYLE_FOLDER = RESOURCES / "style"
FLAWS, WORN, STOCK, SWOLLEN = "flaws", "worn", "stock", "swollen"


class StyleFile(msgspec.Struct):
    description: str
    intercept: float
    weights: list[float]


class StyleModel(NamedTuple):
    intercept: float
    weights: Floats

    def of(self, tally: Floats) -> float:
        """From the DSI tally of a sentence or a text."""
        return self.intercept + float(self.weights @ tally[:-1] / tally[-1])

    def of_each(self, rows: Floats) -> Floats:
        return self.intercept + rows @ self.weights

    @property
    def fingerprint(self) -> int:
        return zlib.crc32(self.weights.tobytes())


def piece_vectors(vectors: Floats) -> Floats:
    """For each word piece, the mean of its two layers' unit vectors."""
    first, second = np.split(unit_rows(vectors), 2)
    return (first + second) / 2


@cache
def style_model(name: str) -> StyleModel:
    stored = msgspec.json.decode((STYLE_FOLDER / f"{name}.json").read_bytes(), type=StyleFile)
    return StyleModel(stored.intercept, np.array(stored.weights))
