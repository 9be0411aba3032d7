import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from cnstudio.errors import UserError
from cnstudio.store.database import Format, using_database
from cnstudio.store.settings import read_setting, write_setting
from tests.store.damage import flipped


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    write_setting("corpus", "fiction")
    return tmp_path / "settings.sqlite"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"no database " * 100,
        lambda data: data[:5000],
        lambda data: data.replace(b'"fiction"', b'"fiction '),
        lambda data: b"create_settinks".join(data.rsplit(b"create_settings", 1)),
    ],
    ids=["overwritten", "cut short", "value", "version"],
)
def test_damaged_settings_give_a_remedy_that_works(file, damage):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UserError, match=r"is damaged\. Delete it"):
        read_setting("corpus")
    file.unlink()
    assert read_setting("corpus") is None


def test_a_flipped_bit_gives_the_same_setting_or_a_remedy(file):
    whole, messages = file.read_bytes(), []
    used = [place for place, byte in enumerate(whole) if byte]
    for place in random.Random(0).sample(used, 100):
        file.write_bytes(flipped(whole, 8 * place + place % 8))
        try:
            assert read_setting("corpus") == "fiction"
        except UserError as error:
            messages.append(str(error))
    assert messages
    assert all(f"{file} is damaged. Delete it" in each for each in messages)


def test_settings_that_grow_and_shrink_keep_their_checksum(file):
    rng = random.Random(0)
    for _ in range(40):
        name, value = rng.choice("abc"), "x" * rng.choice([0, 50, 5000, 100_000])
        write_setting(name, value)
        assert read_setting(name) == value


def test_a_later_migration_keeps_the_file_readable(tmp_path):
    def first(database):
        database.table("first").create({"a": int})

    def second(database):
        database.table("second").create({"a": int})

    path, file_format = tmp_path / "a.sqlite", Format("file", "test")
    for step in (first, second):
        file_format.migration(step)
        with using_database(path, file_format) as database:
            rows = database.table("first").count
        with using_database(path, file_format) as database:
            database.table("first").insert({"a": rows})
    assert rows == 1


def test_two_writers_wait_for_each_other(file):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_setting, map(str, range(10)), range(10)))
    assert [read_setting(str(number)) for number in range(10)] == list(range(10))
