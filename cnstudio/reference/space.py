"""A corpus's passages and anchors, among which a text's passages are placed."""

import hashlib
from collections import defaultdict
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.metrics import Floats, cn
from cnstudio.progress import Steps
from cnstudio.reference.file import HALF, SINGLE, from_blob, passage_digest
from cnstudio.reference.index import NeighbourIndex, open_index


class Placement(NamedTuple):
    retention: float
    alignment: float
    generativity: float


def place_among(vector: Floats, neighbours: Floats, anchors: Floats) -> Placement:
    return Placement(
        cn.retention(vector, neighbours), cn.alignment(vector, anchors), cn.generativity(neighbours)
    )


def read_vectors(database: Connection) -> Floats:
    """Each passage's, in order, at unit length."""
    count, size = database.execute("SELECT count(*), max(length(vector)) FROM passages").fetchone()
    vectors = np.empty((count, size // np.dtype(HALF).itemsize), np.float32)
    for row, (blob,) in enumerate(database.execute("SELECT vector FROM passages ORDER BY id")):
        vectors[row] = np.frombuffer(blob, HALF)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def read_anchors(database: Connection) -> Floats:
    rows = database.execute("SELECT vector FROM anchors ORDER BY id")
    return np.stack([from_blob(blob, SINGLE) for (blob,) in rows])


class Contents:
    """All that a corpus holds about its passages. Rows are in the order of `vectors`."""

    def __init__(self, database: Connection) -> None:
        passages = database.execute(
            "SELECT digest, document, work, title, author, date FROM passages"
            " JOIN documents ON documents.id = document ORDER BY passages.id"
        )
        digests, documents, works, titles, authors, self.dates = zip(*passages, strict=True)
        self.vectors = read_vectors(database)
        self.documents = np.array(documents)
        self.works = np.array(works)
        self.credits: list[tuple[str, str]] = list(zip(titles, authors, strict=True))
        self.anchors = read_anchors(database)
        named = database.execute("SELECT keywords FROM anchors ORDER BY id")
        self.keywords: list[str] = [keywords for (keywords,) in named]
        self._works_holding: dict[bytes, list[int]] = defaultdict(list)
        for digest, work in zip(digests, works, strict=True):
            self._works_holding[digest].append(work)

    def own_rows(self, passage: str, own_work: int | None = None) -> NDArray[np.intp]:
        """Those of the passage's own work, and of any work that holds this very passage."""
        works = self._works_holding.get(passage_digest(passage), [])
        works = works if own_work is None else [*works, own_work]
        return np.flatnonzero(np.isin(self.works, works)) if works else np.empty(0, np.intp)


def open_space(contents: Contents, index_file: Path) -> Steps["ReferenceSpace"]:
    return ReferenceSpace(contents, (yield from open_index(contents.vectors, index_file)))


class ReferenceSpace:
    def __init__(self, contents: Contents, index: NeighbourIndex) -> None:
        self.contents = contents
        self._index = index
        parts = index.fingerprint.encode() + contents.anchors.tobytes() + contents.works.tobytes()
        self.fingerprint = hashlib.sha256(parts).hexdigest()

    def nearest(
        self, vector: Floats, passage: str, own_work: int | None = None
    ) -> NDArray[np.intp]:
        """Rows of the contents. A text is never its own neighbour."""
        own = self.contents.own_rows(passage, own_work)
        if len(self.contents.vectors) - len(own) < cn.NEIGHBOURS:
            # A passage that nearly every document holds, such as a prompt, is nobody's own.
            own = self.contents.own_rows("", own_work)
        rows = self._index.nearest(vector, cn.NEIGHBOURS, own)
        if len(rows) < cn.NEIGHBOURS:
            raise UserError("The corpus has too few passages besides this text's own.")
        return rows

    def place(self, vector: Floats, passage: str, own_work: int | None = None) -> Placement:
        neighbours = self.contents.vectors[self.nearest(vector, passage, own_work)]
        return place_among(vector, neighbours, self.contents.anchors)
