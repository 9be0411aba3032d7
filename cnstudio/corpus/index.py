"""Nearest neighbours: hnswlib proposes candidates, and exact cosines rank them."""

import hashlib
import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import hnswlib
import numpy as np
from numpy.typing import NDArray

from cnstudio.files.atomic import write_atomically
from cnstudio.metrics import Floats

_CANDIDATES = 100
_SEARCH_BREADTH = 400
_BUILD_SETTINGS = {"M": 16, "ef_construction": 100, "random_seed": 0}
_HNSWLIB_VERSION = "0.8.0"  # its saved state is private to a version


class NeighbourIndex:
    """The saved graph is a cache: if it is missing, damaged or another's, it is built again."""

    def __init__(self, vectors: Floats, cache_folder: Path) -> None:
        self._vectors = vectors
        recipe = f"{vectors.shape} {_BUILD_SETTINGS} {_HNSWLIB_VERSION}".encode()
        self.fingerprint = fingerprint = hashlib.sha256(recipe + vectors.tobytes()).hexdigest()
        self.cache_file = cache_folder / f"{fingerprint[:16]}.hnsw.npz"
        graph = _load(self.cache_file, fingerprint)
        if graph is None:
            graph = _build(vectors)
            with suppress(OSError):  # a full or read-only disk only costs the next start some time
                _save(graph, self.cache_file, fingerprint)
        graph.set_ef(_SEARCH_BREADTH)
        self._graph = graph

    def nearest(self, vector: Floats, count: int, excluded: NDArray[np.intp]) -> NDArray[np.intp]:
        wanted = min(_CANDIDATES + len(excluded), len(self._vectors))
        proposed, _ = self._graph.knn_query(vector, k=wanted, num_threads=1)
        candidates = np.setdiff1d(proposed[0].astype(np.intp), excluded)
        closest_first = np.argsort(-(self._vectors[candidates] @ vector), kind="stable")
        return candidates[closest_first[:count]]


def _build(vectors: Floats) -> hnswlib.Index:
    graph = hnswlib.Index(space="ip", dim=vectors.shape[1])
    graph.init_index(max_elements=len(vectors), **_BUILD_SETTINGS)
    graph.add_items(vectors, num_threads=1)  # only one thread builds the same graph every time
    return graph


# hnswlib's own files fail and load damaged in silence, and its paths are not Unicode on Windows.
# Its state goes into an .npz file instead, whose every member has a checksum.
def _save(graph: hnswlib.Index, path: Path, fingerprint: str) -> None:
    (state,) = graph.__getstate__()
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    settings = {name: value for name, value in state.items() if name not in arrays}
    archive = io.BytesIO()
    np.savez(
        archive,
        allow_pickle=False,
        fingerprint=fingerprint,
        settings=json.dumps(settings),
        **arrays,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, archive.getvalue())


def _load(path: Path, fingerprint: str) -> hnswlib.Index | None:
    try:
        with path.open("rb") as file, np.load(file) as archive:
            state = dict(archive)
        if state.pop("fingerprint") != fingerprint:
            return None
        return hnswlib.Index(params={**json.loads(str(state.pop("settings"))), **state})
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
