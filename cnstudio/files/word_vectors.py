"""Static word vectors, in the files of GloVe and word2vec."""

import gzip
import io
import zlib
from collections.abc import Iterator, Set
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.progress import Progress, Steps

VECTOR_SUFFIXES = (".txt", ".vec", ".bin", ".gz")
_LONGEST_LINE = 1 << 17
_WORDS_IN_A_STEP = 20_000

_Vector = NDArray[np.floating[Any]]


def read_word_vectors(path: Path, wanted: Set[str]) -> Steps[dict[str, _Vector]]:
    """Those of the wanted lower-case words, so that a file of gigabytes needs little memory.

    Where a file has only "Paris" or "PARIS", the first such spelling stands in.
    """
    exact: dict[str, _Vector] = {}
    recased: dict[str, _Vector] = {}
    try:
        size = path.stat().st_size
        with path.open("rb") as raw:
            is_packed = path.suffix.lower() == ".gz"
            file = io.BufferedReader(gzip.GzipFile(fileobj=raw)) if is_packed else raw
            is_binary = ".bin" in [suffix.lower() for suffix in path.suffixes]
            for number, (spelt, data) in enumerate((_binary if is_binary else _text)(file)):
                if (folded := (word := spelt.decode(errors="replace")).lower()) in wanted:
                    vector = np.frombuffer(data, "<f4") if is_binary else _numbers(data)
                    if not np.isfinite(vector).all():
                        raise ValueError(f"the vector of word {number + 1:,} is not finite")
                    if vector.any():
                        (exact if word == folded else recased).setdefault(folded, vector)
                if number % _WORDS_IN_A_STEP == 0:
                    yield Progress(f"Reading {path.name}", raw.tell(), size)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Could not read {path} as GloVe or word2vec vectors: {reason}.") from None
    return recased | exact


def _numbers(data: bytes) -> _Vector:
    return np.array(data.replace(b",", b".").split(), np.float32)


def _counts(line: bytes) -> tuple[int, int] | None:
    """word2vec opens with the number of words and of dimensions. GloVe does not."""
    parts = line.split()
    return (
        (int(parts[0]), int(parts[1]))
        if len(parts) == 2 and all(map(bytes.isdigit, parts))
        else None
    )


def _text(file: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    line = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    promised, dimensions = _counts(line) or (0, len(line.split()) - 1)
    if promised:
        line = file.readline(_LONGEST_LINE)
    try:
        if dimensions < 2 or len(_numbers(line.split(None, 1)[1])) != dimensions:
            raise ValueError(line)
    except (ValueError, IndexError):
        raise ValueError(
            "a line must be a word and its numbers; a binary file must end in .bin"
        ) from None
    count = 0
    while line:
        if line := line.strip().replace(b"\t", b" "):
            count += 1
            gaps = line.count(b" ")
            if gaps < dimensions:
                raise ValueError(f"word {count:,} has too few numbers")
            if gaps == dimensions:  # more is a phrase, such as GloVe's ". . ."
                word, _, numbers = line.partition(b" ")
                yield word, numbers
        line = file.readline(_LONGEST_LINE)
    if count < promised:
        raise ValueError("it is cut short")


def _binary(file: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    counts = _counts(file.readline(_LONGEST_LINE))
    if not counts or not 1 < counts[1] < _LONGEST_LINE:
        raise ValueError("its first line is not the number of words and of dimensions")
    size, held, start = 4 * counts[1], b"", 0
    for _ in range(counts[0]):
        if len(held) - start < size + _LONGEST_LINE:
            held, start = held[start:] + file.read(16 * _LONGEST_LINE), 0
        gap = held.find(b" ", start)
        if gap < 0 or len(held) < gap + 1 + size:
            raise ValueError("it is cut short")
        yield held[start:gap].lstrip(b"\n"), held[gap + 1 : gap + 1 + size]
        start = gap + 1 + size
