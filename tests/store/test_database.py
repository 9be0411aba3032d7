import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from cnstudio.store.database import database_address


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
