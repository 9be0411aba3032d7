"""How surprising each token of a passage is."""

import math
import threading
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cnstudio.inference import llama
from cnstudio.inference.side_by_side import on_a_core
from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.text.passages import MAX_PASSAGE_BYTES

USUAL_CONTEXT = 512  # in tokens; enough for a passage of prose
_LARGEST_CONTEXT = MAX_PASSAGE_BYTES + 48
_SMALLEST_BATCH = 2  # a batch of one token takes other kernels, which round differently
_LIKELIEST = 3
_COLUMNS = 1 + 2 * _LIKELIEST
_KEPT_ENDINGS = 3  # a key adds a token, changes the last, or joins the last two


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
    states: Floats | None = None  # of the last layer before each token, if its reader keeps them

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

    def __init__(
        self,
        model: llama.Model,
        batch_tokens: int = llama.BATCH_TOKENS,
        *,
        keeps_states: bool = False,
    ) -> None:
        self._model = model
        self._keeps_states = keeps_states
        # A card rounds by the size of a batch, and the processor does not.
        self._batch_tokens = llama.BATCH_TOKENS if model.on_gpu else batch_tokens
        self._lock = threading.Lock()  # a paused job may have left a batch running
        self._make_room(USUAL_CONTEXT)

    def predictions(self, tokens: list[int]) -> Steps[Predictions]:
        """For every token, given the start token and those before it."""
        # A model may know no position past those that it was trained on.
        window = min(self._model.trained_context, _LARGEST_CONTEXT) - _SMALLEST_BATCH
        parts = []
        for start in range(0, max(len(tokens), 1), window):
            read = partial(self._read_batch, tokens[start : start + window])
            if self._model.on_gpu:  # in one step, as the work on all cores shares this reader
                while (rows := read()) is None:
                    pass
            else:
                while (rows := (yield from on_a_core(read))) is None:
                    yield None
            parts.append(rows)
        rows, states = np.hsplit(np.concatenate(parts), [_COLUMNS])
        return Predictions(rows, states if self._keeps_states else None)

    def left_to_read(self, tokens: list[int]) -> int:
        return len(tokens) - (_shared_length(self._read, tokens) if self._model.can_go_back else 0)

    def _make_room(self, tokens: int) -> None:
        self._context = llama.Context(
            self._model, tokens, batch_tokens=self._batch_tokens, gives_states=self._keeps_states
        )
        self._rows = np.empty((tokens, _COLUMNS), np.float32)
        self._states = np.empty((tokens, self._model.width * self._keeps_states), np.float32)
        self._read: list[int] = []
        self._reading: list[int] = []
        # The logits that follow the last batch's longest openings.
        self._following: dict[tuple[int, ...], NDArray[np.float32]] = {}

    def _read_batch(self, tokens: list[int]) -> Floats | None:
        """Gives rows and states once all are read. Another passage may have come in between."""
        with self._lock:
            if len(tokens) + _SMALLEST_BATCH > len(self._rows):
                self._make_room(_LARGEST_CONTEXT)
            can_go_on = self._model.can_go_back or tokens == self._reading
            known = _shared_length(self._read, tokens) if can_go_on else 0
            while known < len(tokens) and (opening := tuple(tokens[:known])) in self._following:
                self._rows[known] = _reduce(self._following[opening].copy(), tokens[known])
                self._read, known = tokens[: known + 1], known + 1
            if known < len(tokens):
                known, end, size = self._next_batch(known, len(tokens))
                self._read, self._reading = tokens[:known], tokens
                self._following = {}
                inputs = [self._model.start_token, *tokens, *[self._model.start_token] * size]
                logits = self._context.decode(inputs[known : known + size], known)
                if self._keeps_states:
                    self._states[known : known + size] = self._context.states()
                if self._model.can_go_back:
                    self._following = _last_rows(logits, known, tokens)
                for position in range(known, end):
                    self._rows[position] = _reduce(logits[position - known], tokens[position])
                self._read, known = tokens[:end], end
            if known < len(tokens):
                return None
            return np.hstack([self._rows[:known], self._states[:known]])

    def _next_batch(self, known: int, count: int) -> tuple[int, int, int]:
        """Where it starts, where the text in it ends, and its size."""
        if self._model.on_gpu:
            # A card picks its kernels by a batch's size, so there a token is always read at the
            # same row of a full batch. The filling comes last, and changes nothing.
            start = known - known % self._batch_tokens
            return start, min(start + self._batch_tokens, count), self._batch_tokens
        left = count - known  # in even batches, as a small one is slow for its size
        size = math.ceil(left / math.ceil(left / self._batch_tokens))
        return known, known + size, max(size, _SMALLEST_BATCH)


def _shared_length(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _last_rows(
    logits: NDArray[np.float32], start: int, tokens: list[int]
) -> dict[tuple[int, ...], NDArray[np.float32]]:
    """By the opening that each follows. With them, most keys need no run of the model."""
    return {
        tuple(tokens[:position]): row.copy()
        for position, row in enumerate(logits, start)
        if 0 <= len(tokens) - position < _KEPT_ENDINGS
    }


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
