import random
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from cnstudio.corpora.sharing import import_corpus
from cnstudio.reference.file import corpus_path
from cnstudio.store.checksum import is_damaged, seal
from cnstudio.store.database import database_address
from tests.store.damage import flipped

RELEASED = Path(__file__).parents[1] / "released"


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"C:\Users\Zoë M\a.cnstudy", "file:///C%3A/Users/Zo%C3%AB%20M/a.cnstudy?mode=ro"),
        (r"\\lab\studies\a.cnstudy", "file:////lab/studies/a.cnstudy?mode=ro"),
    ],
)
def test_a_windows_address_names_no_host(path, address):
    assert database_address(PureWindowsPath(path), "ro") == address


def test_an_address_opens_the_very_file(tmp_path):
    path = tmp_path / "50% é #1 & 字.sqlite"
    with closing(sqlite3.connect(database_address(path, "rwc"), uri=True)) as connection:
        connection.execute("CREATE TABLE drafts (body)")
    assert list(tmp_path.iterdir()) == [path]


def test_any_flipped_bit_in_a_sealed_file_is_noticed(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a.sqlite")) as connection:
        connection.executescript("CREATE TABLE norms (score); INSERT INTO norms VALUES (0.5)")
    assert not is_damaged(path)
    seal(path)
    assert not is_damaged(path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT * FROM norms").fetchall() == [(0.5,)]
    whole = path.read_bytes()
    for bit in [*range(800), *random.Random(0).sample(range(8 * len(whole)), 100)]:
        path.write_bytes(flipped(whole, bit))
        assert is_damaged(path)


@pytest.mark.usefixtures("models")
def test_a_released_corpus_without_texts_has_a_checksum_once_imported(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    import_corpus(next(RELEASED.rglob("fables-without-text.cncorpus")), "fables")
    whole = (path := corpus_path("fables")).read_bytes()
    assert not is_damaged(path)
    path.write_bytes(flipped(whole, 8 * len(whole) - 1))
    assert is_damaged(path)
