"""A file from a newer release is refused with a message that says so, and is left unchanged."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlcipher3

from cnstudio.errors import UserError
from cnstudio.store.settings import read_setting
from cnstudio.temperature.store import list_experiments
from cnstudio.write.drafts.library import Library
from tests.released.support import PASSPHRASE
from tests.support import cnstudio

NEWER = "newer CN Studio"
FUTURE = 99


def migrate(file, connect=sqlite3.connect, key=None):
    with closing(connect(file)) as database:
        if key:
            database.execute(f"PRAGMA key = '{key}'")
        database.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name, applied_at)"
            " SELECT migration_set, 'from_the_future', applied_at FROM _sqlite_migrations"
        )
        database.commit()
    return file


def raise_format(file):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"format": FUTURE}))
    return file


def assert_refused(file, *command, **environment):
    before = file.read_bytes()
    result = cnstudio(*command, **environment)
    assert result.returncode == 1
    assert NEWER in result.stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("drafts", Library),
        ("experiments", lambda lab: list_experiments()),
        ("settings", lambda lab: read_setting("writing corpus")),
    ],
)
def test_a_file_of_the_data_folder(own, lab, name, read):
    file = migrate(shutil.copyfile(own / f"{name}.sqlite", lab / f"{name}.sqlite"))
    before = file.read_bytes()
    with pytest.raises(UserError, match=NEWER):
        read(lab)
    assert file.read_bytes() == before


def test_judges_ratings(own, lab):
    file = migrate(shutil.copyfile(own / "ratings.sqlite", lab / "ratings.sqlite"))
    assert_refused(file, "rate", "export", own / "judged.csv")


def test_a_corpus(own):
    file = migrate(own / "fables.cncorpus")
    assert_refused(file, "corpus", "import", file)


def test_a_study(own):
    file = migrate(own / "writing.cnstudy", sqlcipher3.connect, PASSPHRASE)
    assert_refused(file, "study", "export", file)


def test_a_bundle(own):
    file = own / "writing.cnbundle"
    content = file.read_bytes()[:-33] + bytes([FUTURE])  # in place of its version and checksum
    file.write_bytes(content + hashlib.sha256(content).digest())
    assert_refused(file, "study", "merge", own / "writing.cnstudy", file)


def test_a_protocol(own):
    file = own / "protocol.toml"
    file.write_bytes(file.read_bytes().replace(b"format = 1", b"format = %d" % FUTURE))
    assert_refused(file, "study", "create", own / "new.cnstudy", "--protocol", file)


@pytest.mark.usefixtures("models")
def test_a_rating_model(own):
    file = raise_format(own / "ratings.cnrating")
    assert_refused(file, "score", own / "judged.csv", "--rating-model", file)


def test_a_prepared_model(own):
    file = raise_format(own / "models" / "all-minilm-l6-v2" / "manifest.json")
    assert_refused(file, "models", "list", CNSTUDIO_MODELS=own / "models")
