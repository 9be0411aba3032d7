"""The two encoders: one vector for a passage (CN), and two for each word piece (DSI)."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from cnstudio.inference.runtime import EncoderSession, open_tokenizer
from cnstudio.inference.side_by_side import counting, on_a_core, side_by_side
from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Progress, Steps, quietly


class Encoder(Protocol):
    """Gives vectors of unit length."""

    runs_side_by_side: bool  # or else it takes every core by itself

    def fits(self, passage: str) -> bool: ...

    def embed(self, passage: str) -> Floats: ...

    def embed_words(self, words: Sequence[str]) -> Steps[Floats]: ...


class PassageEncoder:
    """Mean pooling and unit length, as sentence-transformers runs all-MiniLM-L6-v2."""

    WINDOW = 256
    runs_side_by_side = True
    _WORDS_AT_ONCE = 200

    def __init__(self, folder: Path, threads: int) -> None:
        self._tokenizer = open_tokenizer(folder)
        self._session = EncoderSession(folder, threads)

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
        batches, vectors = [], dict[int, Floats]()
        for length in set(map(len, encoded)):
            alike = [index for index, pieces in enumerate(encoded) if len(pieces) == length]
            starts = range(0, len(alike), self._WORDS_AT_ONCE)
            batches += [alike[start : start + self._WORDS_AT_ONCE] for start in starts]
        runs = [on_a_core(partial(self._run, [encoded[i] for i in batch])) for batch in batches]
        for batch, found in zip(batches, (yield from side_by_side(runs)), strict=True):
            vectors.update(zip(batch, found, strict=True))
        return np.stack([vectors[index] for index in range(len(words))])

    def _run(self, batch: list[list[int]]) -> Floats:
        pieces = np.array(batch, np.int64)
        inputs = {
            "input_ids": pieces,
            "attention_mask": np.ones_like(pieces),
            "token_type_ids": np.zeros_like(pieces),
        }
        states = self._session.run(inputs)[0]
        return unit_rows(states.mean(axis=1))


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
    _PACKED_PIECES = 128  # larger packs are a little faster, but typing has to wait for them
    _REPORTED_PACKS = 8  # fewer are over before a report on them could be read

    def __init__(self, folder: Path, threads: int, graph: bytes | None = None) -> None:
        self._tokenizer = open_tokenizer(folder)
        self._session = EncoderSession(folder, threads, graph)
        self._opening, self._closing = self._tokenizer.encode("").ids

    def count_pieces(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False))

    def mean_by_word(self, sentence: str, rows: Floats) -> Floats:
        """From a row for each piece, one for each word between spaces."""
        words = sentence.split()
        pieces = self._tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)
        owners, sums = np.array(pieces.word_ids, np.intp), np.zeros((len(words), *rows.shape[1:]))
        np.add.at(sums, owners, rows)
        means: Floats = (sums.T / np.bincount(owners, minlength=len(words)).clip(1)).T
        return means

    def encode(
        self, sentences: Sequence[str], keep: Callable[[EncodedPart], object]
    ) -> Steps[None]:
        """`keep` gets each part when it is ready. Those of a very long sentence come in order."""

        def read(pack: list[_Part]) -> Steps[None]:
            is_one_run = len(pack[0].pieces) <= self._PACKED_PIECES
            for parts in [pack] if is_one_run else [[part] for part in pack]:
                for part in (yield from on_a_core(partial(self._run, parts))):
                    keep(part)
                yield None

        works = [read(pack) for pack in self._packs(sentences)]
        steps = counting(works, Progress("DSI", 0, len(works)))
        yield from steps if len(works) >= self._REPORTED_PACKS else quietly(steps)

    def _packs(self, sentences: Sequence[str]) -> list[list[_Part]]:
        """A sentence that is too long for one has a pack to itself."""
        packs, room = list[list[_Part]](), 0
        for index, sentence in enumerate(sentences):
            pieces = self._tokenizer.encode(sentence, add_special_tokens=False).ids
            for start in range(0, len(pieces), self._WINDOW):
                end = start + self._WINDOW
                framed = [self._opening, *pieces[start:end], self._closing]
                if not start and len(framed) > room:
                    packs.append([])
                    room = self._PACKED_PIECES
                packs[-1].append(_Part(index, framed, end >= len(pieces)))
                room -= len(framed)
        return packs

    def _run(self, pack: list[_Part]) -> list[EncodedPart]:
        lengths = [len(part.pieces) for part in pack]
        owners = np.repeat(np.arange(len(pack)), lengths)
        inputs = {
            "pieces": np.concatenate([part.pieces for part in pack], dtype=np.int64),
            "positions": np.concatenate([np.arange(length, dtype=np.int64) for length in lengths]),
            "mask": np.where(owners[:, None] == owners, np.float32(0), np.float32(-1e9)),
        }
        states = self._session.run(inputs)
        return [
            EncodedPart(
                part.sentence,
                np.concatenate([state[owners == owner][1:-1] for state in states]),
                part.is_last,
            )
            for owner, part in enumerate(pack)
        ]
