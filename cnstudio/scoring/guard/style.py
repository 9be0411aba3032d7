"""Linear models on the mean of the BERT vectors that DSI takes. docs/guard.md has the method."""

from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np

from cnstudio.locations import RESOURCES
from cnstudio.metrics import Floats

STYLE_FOLDER = RESOURCES / "style"
FLAWS, WORN, STOCK, SAYING, SWOLLEN = "flaws", "worn", "stock", "saying", "swollen"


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


@cache
def style_model(name: str) -> StyleModel:
    stored = msgspec.json.decode((STYLE_FOLDER / f"{name}.json").read_bytes(), type=StyleFile)
    return StyleModel(stored.intercept, np.array(stored.weights))
