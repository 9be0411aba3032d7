"""An encoder's vectors for its word pieces. They stay in its file, as a text needs few of them."""

import math
import mmap
import sys
from pathlib import Path

import msgspec
import numpy as np

from cnstudio.inference.prepared import ONNX_FILE, TOKENIZER_FILE

PLACE_FILE = "word-table.json"


class Place(msgspec.Struct):
    name: str  # in the graph
    file: str
    offset: int
    shape: tuple[int, int]


class WordTable:
    def __init__(self, folder: Path) -> None:
        record = folder / PLACE_FILE  # which a model prepared by the first release lacks
        if record.exists():
            place = msgspec.json.decode(record.read_bytes(), type=Place)
        else:
            place = _find_place(folder)
        self.name = place.name
        self._map = _mapped(folder / place.file)
        count = math.prod(place.shape)
        self.rows = np.frombuffer(self._map, np.float32, count, place.offset).reshape(place.shape)

    def release(self) -> None:
        """The system maps many rows around each that is read. Windows lets go of them itself."""
        if sys.platform != "win32":
            self._map.madvise(mmap.MADV_DONTNEED)


def record_place(folder: Path) -> None:
    (folder / PLACE_FILE).write_bytes(msgspec.json.encode(_find_place(folder)))


def _find_place(folder: Path) -> Place:
    import onnx  # slow to import

    pieces = len(msgspec.json.decode((folder / TOKENIZER_FILE).read_bytes())["model"]["vocab"])
    graph = onnx.load(folder / ONNX_FILE, load_external_data=False).graph
    (table,) = (tensor for tensor in graph.initializer if tensor.dims[:1] == [pieces])
    shape = pieces, table.dims[1]
    if outside := {entry.key: entry.value for entry in table.external_data}:
        return Place(table.name, outside["location"], int(outside["offset"]), shape)
    with _mapped(folder / ONNX_FILE) as content:
        return Place(table.name, ONNX_FILE, content.find(table.raw_data), shape)


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as opened:
        return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
