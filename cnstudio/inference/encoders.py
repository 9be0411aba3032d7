"""The two encoders: one vector for a passage (CN), and two for each word piece (DSI)."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from cnstudio.inference.prepared import ONNX_FILE
from cnstudio.inference.runtime import open_session, open_tokenizer
from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Steps


class Encoder(Protocol):
    """Gives vectors of unit length."""

    def fits(self, passage: str) -> bool: ...

    def embed(self, passage: str) -> Floats: ...

    def embed_words(self, words: Sequence[str]) -> Steps[Floats]: ...


class PassageEncoder:
    """Mean pooling and unit length, as sentence-transformers runs all-MiniLM-L6-v2."""

    WINDOW = 256
    _WORDS_AT_ONCE = 200

    def __init__(self, folder: Path) -> None:
        self._tokenizer = open_tokenizer(folder)
        self._session = open_session(folder / ONNX_FILE)

    def fits(self, passage: str) -> bool:
        return len(self._tokenizer.encode(passage)) <= self.WINDOW

    def embed(self, passage: str) -> Floats:
        pieces = self._tokenizer.encode(passage).ids
        if len(pieces) > self.WINDOW:
            raise ValueError("the passage does not fit the encoder")
        vector: Floats = self._run([pieces])[0]
        return vector

    def embed_words(self, words: Sequence[str]) -> Steps[Floats]:
        """A row for each. Words with as many pieces run together, and so need no padding."""
        encoded = [self._tokenizer.encode(word).ids for word in words]
        vectors: dict[int, Floats] = {}
        for length in set(map(len, encoded)):
            alike = [index for index, pieces in enumerate(encoded) if len(pieces) == length]
            for start in range(0, len(alike), self._WORDS_AT_ONCE):
                batch = alike[start : start + self._WORDS_AT_ONCE]
                vectors.update(zip(batch, self._run([encoded[i] for i in batch]), strict=True))
                yield None
        return np.stack([vectors[index] for index in range(len(words))])

    def _run(self, batch: list[list[int]]) -> Floats:
        pieces = np.array(batch, np.int64)
        inputs = {
            "input_ids": pieces,
            "attention_mask": np.ones_like(pieces),
            "token_type_ids": np.zeros_like(pieces),
        }
        return unit_rows(self._session.run(None, inputs)[0].mean(axis=1))


class _Part(NamedTuple):
    sentence: int
    pieces: list[int]
    is_last: bool


class EncodedPart(NamedTuple):
    sentence: int
    vectors: Floats  # those of state 6, and then those of state 7
    is_last: bool


class WordEncoder:
    """BERT's hidden states 6 and 7, for each sentence alone."""

    _WINDOW = 510  # between [CLS] and [SEP]

    def __init__(self, folder: Path, threads: int, graph: bytes | None = None) -> None:
        self.threads = threads
        # Typing waits for a run that takes every core. Larger packs are a little faster.
        self._packed_pieces = 128 if threads > 1 else 256
        self._tokenizer = open_tokenizer(folder)
        self._session = open_session(graph or folder / ONNX_FILE, threads, side_files=folder)
        self._opening, self._closing = self._tokenizer.encode("").ids

    def count_pieces(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False))

    def encode(self, sentences: Sequence[str]) -> Iterator[list[EncodedPart]]:
        """The parts that each run of the model gives. A sentence past the window has several."""
        pack: list[_Part] = []
        for index, sentence in enumerate(sentences):
            pieces = self._tokenizer.encode(sentence, add_special_tokens=False).ids
            for start in range(0, len(pieces), self._WINDOW):
                end = start + self._WINDOW
                framed = [self._opening, *pieces[start:end], self._closing]
                packed = sum(len(part.pieces) for part in pack)
                if pack and packed + len(framed) > self._packed_pieces:
                    yield self._run(pack)
                    pack = []
                pack.append(_Part(index, framed, end >= len(pieces)))
        if pack:
            yield self._run(pack)

    def _run(self, pack: list[_Part]) -> list[EncodedPart]:
        lengths = [len(part.pieces) for part in pack]
        owners = np.repeat(np.arange(len(pack)), lengths)
        inputs = {
            "pieces": np.concatenate([part.pieces for part in pack], dtype=np.int64),
            "positions": np.concatenate([np.arange(length, dtype=np.int64) for length in lengths]),
            "mask": np.where(owners[:, None] == owners, np.float32(0), np.float32(-1e9)),
        }
        states = self._session.run(None, inputs)
        return [
            EncodedPart(
                part.sentence,
                np.concatenate([state[owners == owner][1:-1] for state in states]),
                part.is_last,
            )
            for owner, part in enumerate(pack)
        ]
