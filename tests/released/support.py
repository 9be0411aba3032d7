"""Reading a released file directly, as the yardstick for what the product makes of it."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import DATA, cnstudio

OWN = Path(__file__).parent / "00524d9"
SHARED = DATA.parent / "released" / "00524d9"
PASSPHRASE = "heron lantern quiet marble"


def stored(path, query, *values):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(query, values)]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def succeeded(*arguments, **environment):
    result = cnstudio(*arguments, **environment)
    assert result.returncode == 0, result.stderr
    return result


def assert_holds(found, expected):
    """Every released field has its released value. Later releases may add fields."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(found[name] if isinstance(found, dict) else getattr(found, name), value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == expected, f"{found!r} was {expected!r}"


def assert_holds_json(found, text):
    assert_holds(found, json.loads(text or "null"))
