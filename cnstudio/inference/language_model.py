"""How surprising each token of a passage is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cnstudio.inference import llama
from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.text.passages import MAX_PASSAGE_BYTES

CONTEXT_TOKENS = MAX_PASSAGE_BYTES + 48
_SMALLEST_BATCH = 2  # a batch of one token takes other kernels, which round differently
_LIKELIEST = 3


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    # For each token, the index in the passage of the character that holds its last byte.
    last_characters: NDArray[np.int64]

    def first_of(self, character: int) -> int:
        """The first token that ends at or after a character."""
        return int(np.searchsorted(self.last_characters, character))


@dataclass(frozen=True)
class Predictions:
    # For each token its surprisal, and then the likeliest tokens there, each with its probability.
    rows: Floats

    @property
    def surprisals(self) -> Floats:
        """-ln p of each token."""
        return self.rows[:, 0]

    def likeliest(self, position: int) -> list[tuple[int, float]]:
        return [(int(token), float(p)) for token, p in self.rows[position, 1:].reshape(-1, 2)]


def tokenise(model: llama.Model, passage: str) -> Tokens:
    ids = model.tokenise(passage)
    data = passage.encode()
    ends = np.empty(len(ids), np.int64)
    end = 0
    for index, token in enumerate(ids):
        piece = model.token_bytes(token)
        # A vocabulary may lack a rare byte, or put a space before the text.
        found = data.find(piece, end, end + len(piece) + 4)
        end = min((found if found >= 0 else end - 1) + len(piece), len(data))
        ends[index] = end
    begins_character = np.frombuffer(data, np.uint8) & 0xC0 != 0x80
    return Tokens(ids, np.cumsum(begins_character)[np.maximum(ends - 1, 0)] - 1)


class Reader:
    """Reads passages from a fresh start, reusing the opening that one shares with the last."""

    def __init__(self, model: llama.Model) -> None:
        self._start_token = model.start_token
        self._context = llama.Context(model, CONTEXT_TOKENS)
        self._read: list[int] = []
        self._rows = np.empty((CONTEXT_TOKENS, 1 + 2 * _LIKELIEST), np.float32)

    def predictions(self, tokens: list[int]) -> Steps[Predictions]:
        """For every token, given the start token and those before it."""
        inputs = [self._start_token, *tokens]
        # The shared opening is found anew for each batch: another passage may have come between.
        while (known := _shared_length(self._read, tokens)) < len(tokens):
            left = len(tokens) - known  # in even batches, as a small one is slow for its size
            end = known + math.ceil(left / math.ceil(left / llama.BATCH_TOKENS))
            self._read = tokens[:known]
            logits = self._context.decode(inputs[known : max(end, known + _SMALLEST_BATCH)], known)
            for position in range(known, end):
                self._rows[position] = _reduce(logits[position - known], tokens[position])
            self._read = tokens[:end]
            if end < len(tokens):
                yield None
        return Predictions(self._rows[: len(tokens)].copy())

    def next_token(self, tokens: list[int]) -> Steps[Floats]:
        """ln p of each token of the vocabulary, coming after `tokens`."""
        yield from self.predictions(tokens)
        self._read = list(tokens)
        (logits,) = self._context.decode([[self._start_token, *tokens][-1]], len(tokens))
        log_probabilities: Floats = logits - np.logaddexp.reduce(logits, dtype=np.float64)
        return log_probabilities


def _shared_length(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _reduce(logits: NDArray[np.float32], token: int) -> list[float]:
    """A row of `Predictions`. Overwrites `logits`, one row of which fits the processor's cache."""
    logits -= logits.max()
    chosen = float(logits[token])
    total = np.exp(logits, out=logits).sum()
    row = [float(np.log(total)) - chosen]
    for _ in range(_LIKELIEST):
        likeliest = int(logits.argmax())
        row += [likeliest, float(logits[likeliest] / total)]
        logits[likeliest] = 0
    return row
