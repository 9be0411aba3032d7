import random

import pytest

from cnstudio.errors import UserError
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


def test_a_flipped_bit_gives_a_setting_or_a_message(file):
    whole, messages = file.read_bytes(), []
    used = [place for place, byte in enumerate(whole) if byte]
    for place in random.Random(0).sample(used, 100):
        file.write_bytes(flipped(whole, 8 * place + place % 8))
        try:
            read_setting("corpus")
        except UserError as error:
            messages.append(str(error))
    assert messages
    assert all(str(file) in each for each in messages)
