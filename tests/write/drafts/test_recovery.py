import random
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.write.drafts import measurements
from cnstudio.write.drafts.library import Library
from cnstudio.write.drafts.schema import LIBRARY_FILE
from tests.support import long_text

NOVEL = long_text(200)


@pytest.fixture
def file(tmp_path):
    """Two drafts are backed up. Then one is changed, and a third begun."""
    with closing(Library(tmp_path)) as library:
        library.create(NOVEL, "novel")
        poem = library.create("An early poem", "poem")
        library.storage.back_up()
        library.save(replace(poem, body="A later poem"))
        library.create("Newest of all", "note")
    return tmp_path / LIBRARY_FILE


def reopened(file):
    with closing(Library(file.parent)) as library:
        bodies = {each.title: library.open(each.id).body for each in library.entries()}
        return bodies, library.storage.recovery_notice


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 99),
        lambda file: file.write_bytes(bytes(100) + file.read_bytes()[100:]),
        lambda file: file.write_bytes(b""),
        lambda file: file.unlink(),
    ],
    ids=["overwritten", "header", "empty", "missing"],
)
def test_a_ruined_library_is_restored_from_its_backup(file, damage):
    damage(file)
    bodies, notice = reopened(file)
    assert bodies == {"novel": NOVEL, "poem": "An early poem"}
    assert "restored from the backup of" in notice
    assert file.stat().st_mode & 0o077 == 0
    assert reopened(file) == (bodies, "")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"That was day 150.", b"That was dby 150."),
        lambda data: data.replace(b"That was day 150.", b"That was d\xffy 150."),
        lambda data: data[:-8192],
    ],
    ids=["one letter", "one byte", "cut short"],
)
def test_newer_work_that_is_still_whole_is_carried_over(file, damage):
    file.write_bytes(damaged := damage(file.read_bytes()))
    bodies, notice = reopened(file)
    assert bodies == {"novel": NOVEL, "poem": "A later poem", "note": "Newest of all"}
    (kept,) = file.parent.glob("drafts-damaged-*")
    assert (kept.read_bytes(), kept.name in notice) == (damaged, True)


def test_no_damage_to_a_page_stops_the_start_or_passes_for_text(file):
    whole, rng = file.read_bytes(), random.Random(0)
    for _ in range(60):
        at = rng.choice([rng.randrange(len(whole)), rng.randrange(len(whole) // 4096) * 4096])
        noise = rng.randbytes(rng.choice([1, 40, 600]))
        file.write_bytes(whole[:at] + noise + whole[at + len(noise) :])
        bodies, _ = reopened(file)
        assert {NOVEL} < set(bodies.values())
        assert set(bodies.values()) <= {NOVEL, "An early poem", "A later poem", "Newest of all"}


def test_a_damaged_backup_is_passed_over(pass_time, file):
    pass_time(minutes=11)
    with closing(Library(file.parent)) as library:
        library.storage.back_up()
        newest = library.storage.backups.newest_first()[0][1]
    newest.write_bytes(newest.read_bytes()[:5000])
    file.write_bytes(b"ruined" * 99)
    assert reopened(file)[0] == {"novel": NOVEL, "poem": "An early poem"}


def test_with_no_backup_the_app_still_starts_and_keeps_the_file(tmp_path):
    (tmp_path / LIBRARY_FILE).write_bytes(b"ruined" * 99)
    assert "No usable backup" in reopened(tmp_path / LIBRARY_FILE)[1]
    assert [kept.read_bytes() for kept in tmp_path.glob("*damaged*")] == [b"ruined" * 99]


def test_backups_roll(pass_time, library):
    backups, draft = library.storage.backups, library.latest()
    for number in range(60):
        pass_time(**{"days" if number % 5 == 0 else "minutes": 1 if number % 5 == 0 else 11})
        assert backups.is_due()
        library.save(replace(draft, body=str(number)))
        library.storage.back_up()
        assert not backups.is_due()
    times = [time for time, _ in backups.newest_first()]
    assert (len(times), len({time.astimezone().date() for time in times})) == (3 + 6, 7)


def test_a_damaged_library_never_replaces_a_good_backup(pass_time, library):
    library.create("Good")
    library.storage.back_up()
    good = library.storage.backups.newest_first()
    pass_time(days=1)
    library.storage.database.execute("UPDATE drafts SET body = 'Gxod'")
    with pytest.raises(UserError, match="damaged"):
        library.storage.back_up()
    assert library.storage.backups.newest_first() == good


def test_damaged_measurements_are_dropped_and_never_believed(tmp_path):
    file = tmp_path / "measurements" / "1.sqlite"
    entries = {b"a": np.array([1.5, 2.5], np.float32), b"b": np.array([0.1])}
    measurements.apply(measurements.Changes(file, entries, set()))
    assert {key: list(values) for key, values in measurements.read_all(file)} == {
        b"a": [1.5, 2.5],
        b"b": [0.1],
    }
    file.write_bytes(file.read_bytes().replace(entries[b"b"].tobytes(), np.array([0.2]).tobytes()))
    assert measurements.read_keys(file) == {b"a"}
    file.write_bytes(b"ruined" * 99)
    assert measurements.read_all(file) == []
    for _ in range(2):
        measurements.apply(measurements.Changes(file, entries, set()))
    assert measurements.read_keys(file) == {b"a", b"b"}
