"""What the default language model's state after a word says of clichés. docs/notes.md has more."""

import zlib
from functools import cache
from typing import NamedTuple

import numpy as np

from cnstudio.inference.language_model import Predictions
from cnstudio.metrics import Floats, unit_rows
from cnstudio.scoring.guard.style import STYLE_FOLDER, style_model

STOCK_STATE = "stock_state"
ENDING_FILE = STYLE_FOLDER / "stock_ending.npz"
STOCK_COLUMNS = 2


class Network(NamedTuple):
    weights: Floats
    biases: Floats
    output_weights: Floats
    output_bias: Floats

    def of_each(self, rows: Floats) -> Floats:
        hidden: Floats = (rows @ self.weights + self.biases).clip(0)
        return hidden @ self.output_weights + self.output_bias


@cache
def _ending_model() -> Network:
    with np.load(ENDING_FILE) as arrays:
        return Network(**arrays)


@cache
def stock_fingerprint() -> int:
    return zlib.crc32(_ending_model().weights.tobytes(), style_model(STOCK_STATE).fingerprint)


def stock_columns(read: Predictions) -> Floats:
    """Before each token: how like part of a cliché the text is, and how like its end.

    Another language model's states are not understood, and it gets zeros.
    """
    columns = np.zeros((len(read.rows), STOCK_COLUMNS), read.rows.dtype)
    if read.states is not None:
        states = unit_rows(read.states)
        columns.T[:] = style_model(STOCK_STATE).of_each(states), _ending_model().of_each(states)
    return columns
