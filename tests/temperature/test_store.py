import pytest

from cnstudio.errors import UserError
from cnstudio.temperature.store import list_experiments


@pytest.mark.parametrize(
    "damage", [lambda data: b"no database " * 100, lambda data: data.replace(b"sweep", b"sweet")]
)
def test_damaged_experiments_give_a_remedy_that_works(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    list_experiments()
    file = tmp_path / "experiments.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UserError, match=r"is damaged\. Restore it from a backup, or rename it"):
        list_experiments()
    file.rename(tmp_path / "damaged.sqlite")
    assert list_experiments() == []
