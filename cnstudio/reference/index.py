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
from cnstudio.progress import Progress, Steps

_CANDIDATES = 100
_SEARCH_BREADTH = 200
_BUILD_SETTINGS = {"M": 16, "ef_construction": 100, "random_seed": 0}
_ADDED_IN_A_STEP = 250
_HNSWLIB_VERSION = "0.8.0"  # its saved state is private to a version


def open_index(vectors: Floats, cache_file: Path) -> Steps["NeighbourIndex"]:
    """The saved graph is a cache: if it is missing, damaged or another's, it is built again."""
    digest = hashlib.sha256(f"{vectors.shape} {_BUILD_SETTINGS} {_HNSWLIB_VERSION}".encode())
    digest.update(np.ascontiguousarray(vectors).data)
    fingerprint = digest.hexdigest()
    graph = _load(cache_file, fingerprint)
    if graph is None:
        graph = yield from _build(vectors)
        with suppress(OSError):  # a full or read-only disk only costs the next start some time
            _save(graph, cache_file, fingerprint)
    return NeighbourIndex(vectors, graph, fingerprint)


class NeighbourIndex:
    def __init__(self, vectors: Floats, graph: hnswlib.Index, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self._vectors = vectors
        self._graph = graph
        graph.set_ef(_SEARCH_BREADTH)

    def nearest(self, vector: Floats, count: int, excluded: NDArray[np.intp]) -> NDArray[np.intp]:
        wanted = min(_CANDIDATES + len(excluded), len(self._vectors))
        try:
            (proposed,), _ = self._graph.knn_query(vector, k=wanted, num_threads=1)
        except RuntimeError:  # the graph of a small or repetitive corpus may not reach so many
            proposed = np.arange(len(self._vectors))
        candidates = np.setdiff1d(proposed.astype(np.intp), excluded)
        closest_first = np.argsort(-(self._vectors[candidates] @ vector), kind="stable")
        return candidates[closest_first[:count]]


def _build(vectors: Floats) -> Steps[hnswlib.Index]:
    graph = hnswlib.Index(space="ip", dim=vectors.shape[1])
    graph.init_index(max_elements=len(vectors), **_BUILD_SETTINGS)
    for start in range(0, len(vectors), _ADDED_IN_A_STEP):
        yield Progress("Indexing", start, len(vectors))
        # Only one thread builds the same graph every time.
        graph.add_items(vectors[start : start + _ADDED_IN_A_STEP], num_threads=1)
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
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_atomically(path, archive.getbuffer())


def _load(path: Path, fingerprint: str) -> hnswlib.Index | None:
    try:
        with path.open("rb") as file, np.load(file) as archive:
            state = dict(archive)
        if state.pop("fingerprint") != fingerprint:
            return None
        return hnswlib.Index(params={**json.loads(str(state.pop("settings"))), **state})
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, TypeError, zipfile.BadZipFile):
        return None
