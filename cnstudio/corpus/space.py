"""A corpus's passages and anchors, among which a text's passages are placed."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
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
            "SELECT vector, digest, work FROM passages"
            " JOIN documents ON documents.id = document ORDER BY passages.id"
        ).fetchall()
        self.vectors = unit_rows(np.stack([from_blob(vector, HALF) for vector, _, _ in passages]))
        self.anchors = np.stack(
            [from_blob(row["vector"], SINGLE) for row in database.table("anchors").rows]
        )
        self._works = np.array([work for _, _, work in passages])
        self._work_of_digest: dict[bytes, int] = {digest: work for _, digest, work in passages}
        self._index = NeighbourIndex(self.vectors, index_folder)
        contents = self._index.fingerprint.encode() + self.anchors.tobytes() + self._works.tobytes()
        self.fingerprint = hashlib.sha256(contents).hexdigest()

    def work_of(self, passage: str) -> int | None:
        """The work in the corpus that holds this very passage, if one does."""
        return self._work_of_digest.get(passage_digest(passage))

    def place(self, vector: Floats, own_work: int | None) -> Placement:
        """A work's own passages are never its neighbours."""
        own_passages = np.flatnonzero(self._works == (-1 if own_work is None else own_work))
        neighbours = self.vectors[self._index.nearest(vector, cn.NEIGHBOURS, own_passages)]
        return Placement(
            cn.retention(vector, neighbours),
            cn.alignment(vector, self.anchors),
            cn.generativity(neighbours),
        )
