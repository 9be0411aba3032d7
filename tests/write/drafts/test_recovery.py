import os
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.write.drafts import measurements
from cnstudio.write.drafts.library import Library
from cnstudio.write.drafts.schema import LIBRARY_FILE
from tests.support import ROOT, long_text
from tests.write.drafts import flips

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
        lambda file: file.write_bytes(b""),
        lambda file: file.unlink(),
    ],
    ids=["overwritten", "empty", "missing"],
)
def test_a_ruined_library_is_restored_from_its_backup(file, damage):
    damage(file)
    bodies, notice = reopened(file)
    assert bodies == {"novel": NOVEL, "poem": "An early poem"}
    assert "restored from the backup of" in notice
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    assert reopened(file) == (bodies, "")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"That was day 150.", b"That was dby 150."),
        lambda data: data.replace(b"That was day 150.", b"That was d\xffy 150."),
        lambda data: data[:-8192],
        lambda data: bytes(600) + data[600:],
    ],
    ids=["one letter", "one byte", "cut short", "header"],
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
        bodies = {k: v for k, v in reopened(file)[0].items() if not k.endswith("(damaged)")}
        assert {NOVEL} < set(bodies.values())
        assert set(bodies.values()) <= {NOVEL, "An early poem", "A later poem", "Newest of all"}


def test_any_flipped_bit_is_harmless_or_recovered(tmp_path):
    outcomes = flips.flip_bits(tmp_path, 60)
    assert {flips.HARMLESS, flips.WHOLE} <= set(outcomes)
    assert [each for each in outcomes if each.startswith("FAILED")] == []


def test_newer_work_with_one_wrong_letter_is_kept_and_says_so(file):
    file.write_bytes(file.read_bytes().replace(b"A later poem", b"A lbter poem"))
    bodies, _ = reopened(file)
    assert (bodies["poem"], bodies["poem (damaged)"]) == ("An early poem", "A lbter poem")


def spoil(path, change):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(change)


@pytest.mark.parametrize("taken", ["'2p' || substr(taken, 3)", "'3' || substr(taken, 2)"])
def test_a_damaged_date_stops_no_save_reaches_no_backup_and_is_repaired(file, taken):
    with closing(Library(file.parent)) as library:
        spoil(file, f"UPDATE snapshots SET taken = {taken}")
        library.save(replace(library.latest(), body="Newer still"))
        with pytest.raises(UserError, match="damaged"):
            library.storage.back_up()
    bodies, notice = reopened(file)
    assert (bodies["note"], bodies["poem"], "damaged" in notice) == (
        "Newer still",
        "A later poem",
        True,
    )
    assert reopened(file) == (bodies, "")


def test_a_released_library_with_a_damaged_date_and_no_backup_loses_no_text(tmp_path):
    def texts(folder):
        with closing(Library(folder)) as library:
            drafts = library.storage.execute("SELECT id, name, trashed FROM drafts")
            found = [(each, [*library.history.every_version(each[0])]) for each in drafts]
            return found, bool(library.storage.recovery_notice)

    for name in ("whole", "damaged"):
        (tmp_path / name).mkdir()
        shutil.copy(ROOT / "tests" / "released" / "00524d9" / LIBRARY_FILE, tmp_path / name)
    spoil(tmp_path / "damaged" / LIBRARY_FILE, "UPDATE snapshots SET taken = 'x' WHERE id = 1")
    assert texts(tmp_path / "damaged") == (texts(tmp_path / "whole")[0], True)


def test_with_the_clock_set_back_the_newest_work_is_kept_and_restored(pass_time, tmp_path):
    with closing(Library(tmp_path)) as library:
        draft = library.create("0", "story")
        for number in range(1, 12):
            pass_time(minutes=11, days=-1 if number == 6 else 0)
            assert library.storage.backups.is_due()
            library.save(replace(draft, body=str(number)))
            library.storage.back_up()
        kept = [path.name.split("-")[1] for _, path in library.storage.backups.newest_first()]
    assert list(map(int, kept[:3])) == [11, 10, 9]
    (tmp_path / LIBRARY_FILE).unlink()
    assert reopened(tmp_path / LIBRARY_FILE)[0] == {"story": "11"}


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a file that is open")
def test_a_file_put_in_the_librarys_place_is_not_taken_for_it(library, tmp_path):
    draft = library.create("Mine")
    shutil.copy(library.storage.path, other := tmp_path / "other")
    other.replace(library.storage.path)
    with pytest.raises(UserError, match="Another file has taken the place"):
        library.save(replace(draft, body="Lost on quitting"))


def test_a_released_backup_is_restored_and_purged(tmp_path):
    (tmp_path / "backups").mkdir()
    backup = tmp_path / "backups" / "drafts-20260101T120000+0000.sqlite"
    shutil.copy(ROOT / "tests" / "released" / "00524d9" / LIBRARY_FILE, backup)
    with closing(Library(tmp_path)) as library:
        doomed, before = library.latest(), len(library.entries())
        library.set_trashed(doomed.id, True)
        library.delete(doomed.id)
    (tmp_path / LIBRARY_FILE).unlink()
    with closing(Library(tmp_path)) as library:
        assert "restored from the backup" in library.storage.recovery_notice
        assert len(library.entries()) == before - 1
        assert not library.history.snapshots(doomed.id)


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
