import numpy as np
import pytest

from cnstudio.metrics import unit_rows
from cnstudio.progress import finish
from cnstudio.reference import index
from cnstudio.reference.anchors import choose_anchors
from cnstudio.reference.index import open_index

NONE = np.array([], np.intp)


def random_vectors(seed, count=500):
    return unit_rows(np.random.default_rng(seed).normal(size=(count, 16)).astype(np.float32))


def assert_exact(found, vectors):
    for query in random_vectors(99, 10):
        assert list(found.nearest(query, 10, NONE)) == list(np.argsort(-(vectors @ query))[:10])


def test_an_intact_cache_is_reused(tmp_path, monkeypatch):
    vectors = random_vectors(0)
    finish(open_index(vectors, file := tmp_path / "é" / "index"))
    monkeypatch.delattr(index, "_build")
    assert_exact(finish(open_index(vectors, file)), vectors)


@pytest.mark.parametrize("damage", ["deleted", "emptied", "truncated", "altered", "another's"])
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    vectors = random_vectors(0)
    finish(open_index(vectors, file := tmp_path / "index"))
    finish(open_index(random_vectors(1), other := tmp_path / "other"))
    good = file.read_bytes()
    spoilt = {
        "deleted": b"",
        "emptied": b"",
        "truncated": good[:9000],
        "altered": good[:30_000] + bytes(5000) + good[35_000:],
        "another's": other.read_bytes(),
    }[damage]
    file.write_bytes(spoilt)
    if damage == "deleted":
        file.unlink()
    assert_exact(finish(open_index(vectors, file)), vectors)
    assert file.read_bytes() != spoilt


def test_an_unwritable_cache_does_no_harm(tmp_path):
    (tmp_path / "file").touch()
    assert_exact(
        finish(open_index(random_vectors(0), tmp_path / "file" / "index")), random_vectors(0)
    )


def test_silhouette_finds_the_number_of_topics():
    topics = random_vectors(0, 12)
    anchors = finish(
        choose_anchors(unit_rows(np.repeat(topics, 20, axis=0) + 0.1 * random_vectors(1, 240)))
    )
    assert len(anchors) == 12
    assert (anchors @ topics.T).max(axis=0).min() > 0.99
    assert np.linalg.norm(anchors, axis=1) == pytest.approx(1)
