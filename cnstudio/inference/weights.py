"""Reading tensors from a safetensors file, of which only some spans may have been fetched."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cnstudio.inference.catalogue import SourceFile

_LENGTH_BYTES = 8


class Weights:
    """The safetensors library refuses a partial file, and has no bfloat16 without PyTorch."""

    def __init__(self, path: Path, source: SourceFile) -> None:
        self._path = path
        self._spans = source.spans
        with path.open("rb") as file:
            header_bytes = int.from_bytes(file.read(_LENGTH_BYTES), "little")
            self._header = json.loads(file.read(header_bytes))
        self._data_start = _LENGTH_BYTES + header_bytes

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._header[name]
        start, end = (self._data_start + offset for offset in entry["data_offsets"])
        raw = np.fromfile(self._path, np.uint8, end - start, offset=self._local(start, end))
        if entry["dtype"] == "BF16":  # the upper half of a float32
            raw = (raw.view("<u2").astype("<u4") << 16).view(np.uint8)
        elif entry["dtype"] != "F32":
            raise ValueError(f"{name} has the unsupported type {entry['dtype']}")
        return raw.view(np.float32).reshape(entry["shape"])

    def _local(self, start: int, end: int) -> int:
        before = 0
        for span_start, span_end in self._spans:
            if span_start <= start and end <= span_end:
                return before + start - span_start
            before += span_end - span_start
        raise ValueError("a tensor lies outside the fetched spans")
