"""A corpus's passages and anchors, among which a text's passages are placed."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from cnstudio.corpus.file import HALF, SINGLE, from_blob, passage_digest
from cnstudio.corpus.index import NeighbourIndex
from cnstudio.metrics import Floats, cn, unit_rows


class Placement(NamedTuple):
    retention: float
    alignment: float
    generativity: float


class ReferenceSpace:
    def __init__(self, database: Database, index_folder: Path) -> None:
        passages = database.execute(
            "SELECT vector, digest, work, title, author FROM passages"
            " JOIN documents ON documents.id = document ORDER BY passages.id"
        )
        vectors, digests, works, titles, authors = zip(*passages, strict=True)
        anchors = list(database.table("anchors").rows)
        self.vectors = unit_rows(np.stack([from_blob(vector, HALF) for vector in vectors]))
        self.credits: list[tuple[str, str]] = list(zip(titles, authors, strict=True))
        self.anchors = np.stack([from_blob(anchor["vector"], SINGLE) for anchor in anchors])
        self._keywords: list[str] = [anchor["keywords"] for anchor in anchors]
        self._works = np.array(works)
        self._work_of_digest: dict[bytes, int] = dict(zip(digests, works, strict=True))
        self._index = NeighbourIndex(self.vectors, index_folder)
        contents = self._index.fingerprint.encode() + self.anchors.tobytes() + self._works.tobytes()
        self.fingerprint = hashlib.sha256(contents).hexdigest()

    def work_of(self, passage: str) -> int | None:
        """The work in the corpus that holds this very passage, if one does."""
        return self._work_of_digest.get(passage_digest(passage))

    def topic(self, vector: Floats) -> str:
        """The keywords of the nearest anchor."""
        return self._keywords[int(np.argmax(self.anchors @ vector))]

    def nearest(self, vector: Floats, own_work: int | None) -> NDArray[np.intp]:
        """Rows of `vectors` and `credits`. A work's own passages are never its neighbours."""
        own_passages = np.flatnonzero(self._works == (-1 if own_work is None else own_work))
        return self._index.nearest(vector, cn.NEIGHBOURS, own_passages)

    def place(self, vector: Floats, own_work: int | None) -> Placement:
        neighbours = self.vectors[self.nearest(vector, own_work)]
        return Placement(
            cn.retention(vector, neighbours),
            cn.alignment(vector, self.anchors),
            cn.generativity(neighbours),
        )
