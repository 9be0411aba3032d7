import hashlib
import shutil
import tempfile
from itertools import permutations

import pytest
import sqlcipher3

from cnstudio.errors import UserError
from cnstudio.locations import study_backups_folder
from cnstudio.study.export.files import export_study
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged, roster
from cnstudio.study.running.run import Run
from cnstudio.study.storage import backups, decisions, opening, ratings, versions
from cnstudio.study.storage.bundles import merge_bundle, send_bundle
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.keys import WrongPassphraseError
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.schema import SHARED
from cnstudio.study.storage.study import Study
from tests.study.searching import deciphered, files_showing
from tests.study.simulation import (
    ANOTHER,
    PASSPHRASE,
    bundle_of,
    changed,
    enrolled,
    new_laptop,
    new_study,
    records,
    reopened,
    take_part,
)

SECRETS = ("zygomorphic", "narcolepsy", "wheelbarrow")


def content(study):
    """Without the audit trail, which records each merge."""
    tables = set(SHARED) - {"audit"}
    return {table: sorted(map(repr, study.rows(f"SELECT * FROM {table}"))) for table in tables}


def ids(study):
    return [each.id for each in roster(study)]


def secretive(study):
    who = enrolled(study, comorbidity="narcolepsy")
    take_part(study, who, ["My zygomorphic orchid. " * 30, "A second zygomorphic text."])
    log_with_reason(study, who, Logged.DEVIATION, "Brought a wheelbarrow")
    ratings.add_ratings(study, [ratings.Rating(who, 1, "judge", "creativity", 5)])
    backups.back_up(study)
    return who


def kept_files(lab):
    return [*lab.glob("*.cnstudy*"), *(lab / "study-backups").iterdir()]


def holding_secrets(files, key):
    return [f for f in files if any(word.encode() in deciphered(f, key) for word in SECRETS)]


def test_the_passphrase_or_the_recovery_key_opens_it_and_nothing_else(study):
    who = enrolled(study)
    with pytest.raises(UserError, match="is open in CN Studio"):
        opening.open_study(study.path, study.key.recovery_key)
    opening.close_study(study)
    before = study.path.read_bytes()
    with pytest.raises(WrongPassphraseError, match=r"Wrong passphrase for master\.cnstudy\.$"):
        opening.open_study(study.path, PASSPHRASE.upper())
    with pytest.raises(WrongPassphraseError, match="recovery key, it is mistyped"):
        opening.open_study(study.path, study.key.recovery_key[1:])
    with pytest.raises(UserError, match="never overwritten"):
        new_study(study.path)
    assert study.path.read_bytes() == before
    for typed in (PASSPHRASE.replace("é", "e\u0301") + "\r\n", study.key.recovery_key.lower()):
        opened = opening.open_study(study.path, typed)
        assert ids(opened) == [who]
        opening.close_study(opened)
    other_tool = sqlcipher3.connect(study.path)
    other_tool.execute(f'PRAGMA key = "{PASSPHRASE}"')
    assert other_tool.execute("SELECT participant FROM participants").fetchall() == [(who,)]


def test_what_is_recorded_cannot_be_changed(study):
    secretive(study)
    log_with_reason(study, None, Logged.DEVIATION, "Fire drill")
    for statement in (
        "UPDATE responses SET text = 'better'",
        "DELETE FROM responses",
        "DELETE FROM log WHERE participant IS NULL",
        "UPDATE protocols SET body = ''",
        "DELETE FROM audit",
        "UPDATE audit SET who = ''",
    ):
        with pytest.raises(UserError, match="cannot be changed"):
            study.execute(statement)


def test_merging_twice_or_in_any_order_gives_the_same_study(study, lab):
    second, third = new_laptop(study, "Room 2"), new_laptop(study, "Room 3")
    take_part(second, leaves := enrolled(second))
    take_part(second, paused := enrolled(second), trials=1)
    early = bundle_of(second)
    versions.save_protocol(study, changed(debrief="Reworded"))
    merge_bundle(third, bundle_of(study, with_participants=False))
    take_part(third, late := enrolled(third))
    merge_bundle(third, early)
    log_with_reason(third, paused, Logged.EXCLUDED, "Left early")
    log_with_reason(second, paused, Logged.DEVIATION, "Fire drill")
    erase(second, leaves)
    sent = [early, bundle_of(second), bundle_of(third)]
    results = []
    for number, order in enumerate(permutations(sent)):
        copy = Study(shutil.copy(study.path, lab / f"copy {number}.cnstudy"), study.key)
        for bundle in order:
            merge_bundle(copy, bundle)
        for request in waiting_requests(copy):  # where the data came before their withdrawal
            decisions.accept(copy, request)
        once = content(copy)
        assert {str(merge_bundle(copy, bundle)) for bundle in sent} == {"Nothing new."}
        assert content(copy) == once
        results.append((once, records(long_table(copy))))
    assert all(result == results[0] for result in results)
    assert [
        (r["participant"], r["protocol_version"], r["excluded"], r["status"]) for r in results[0][1]
    ] == [
        (paused, "1", 1, "not_scored"),
        (paused, "1", 1, "not_written"),
        *[(late, "2", 0, "not_scored")] * 2,
    ]
    with pytest.raises(UserError, match="is run on Room 2"):
        Run(copy, paused)


def test_a_bundle_that_does_not_belong_is_refused_by_name_and_changes_nothing(study, lab):
    laptop = new_laptop(study, "Room 2")
    take_part(laptop, enrolled(laptop))
    good = bundle_of(laptop).read_bytes()
    newer = good[:-33] + b"\3"
    bad = {
        "is damaged": [good[:-1], good[:9000], good[:5000] + b"?" + good[5001:], b"", b"id,text"],
        "newer CN Studio": [newer + hashlib.sha256(newer).digest()],
        "belongs to another study": [bundle_of(new_study(lab / "other.cnstudy")).read_bytes()],
    }
    opening.change_passphrase(laptop, ANOTHER)
    bad["different passphrase"] = [(rekeyed := bundle_of(laptop)).read_bytes()]
    before = study.path.read_bytes()
    for message, files in bad.items():
        for data in files:
            (lab / "stick.cnbundle").write_bytes(data)
            with pytest.raises(UserError, match=message):
                merge_bundle(study, lab / "stick.cnbundle")
    with pytest.raises(WrongPassphraseError, match=f"Wrong passphrase for {rekeyed.name}"):
        merge_bundle(study, rekeyed, "not that one either")
    with pytest.raises(UserError, match="never overwritten"):
        send_bundle(study, rekeyed)
    assert study.path.read_bytes() == before
    merged = merge_bundle(study, rekeyed, ANOTHER)
    assert str(merged) == "Added 1 participant, 2 responses."


def test_a_newer_study_is_refused_and_left_alone(study):
    study.insert("_sqlite_migrations", migration_set="study", name="from_the_future")
    study.close()
    before = study.path.read_bytes()
    with pytest.raises(UserError, match="newer CN Studio"):
        opening.open_study(study.path, study.key.recovery_key)
    assert study.path.read_bytes() == before


def test_an_erasure_leaves_nothing_in_the_study_or_its_backups(study, lab, tmp_path, monkeypatch):
    take_part(study, stays := enrolled(study))
    export_study(study, tmp_path / "before.csv", "long")
    (stick := lab / "stick").mkdir()
    backups.choose_second_folder(study, stick)
    who = secretive(study)
    old_bundle = bundle_of(study)
    monkeypatch.setattr(tempfile, "tempdir", str(lab / "no temporary files"))
    export_study(study, tmp_path / "after.xlsx", "wide")
    assert files_showing(lab, *SECRETS) == []
    assert len(holding_secrets([*kept_files(lab), *stick.iterdir()], study.key)) == 5

    unplugged = stick.rename(tmp_path / "unplugged")
    report = erase(study, who.lower())
    assert holding_secrets(kept_files(lab), study.key) == []
    assert [each.split(" (")[0] for each in sorted(report.out_of_reach)] == sorted(
        map(str, [tmp_path / "after.xlsx", old_bundle, stick])
    )
    unplugged.rename(stick)
    study.close()
    study = opening.open_study(study.path, study.key.recovery_key)
    assert holding_secrets(stick.iterdir(), study.key) == []

    assert str(merge_bundle(study, old_bundle)) == "Nothing new."
    assert (ids(study), ratings.read_ratings(study)) == ([stays], [])
    assert holding_secrets(kept_files(lab), study.key) == []
    assert ids(opening.set_up_from_bundle(old_bundle, PASSPHRASE, lab / "again.cnstudy")) == [stays]


def test_a_withdrawal_travels_even_ahead_of_the_data(study, lab):
    laptop = new_laptop(study, "Room 2")
    who = secretive(laptop)
    sent = bundle_of(laptop)
    with pytest.raises(UserError, match="never enrolled"):
        erase(study, "P01-00002")
    assert erase(study, who).other_laptops == ["Room 2"]
    merge_bundle(study, sent)
    merged = merge_bundle(laptop, bundle_of(study, with_participants=False))
    assert f"{who} is erased" in str(merged)
    assert str(sent) in str(merged)
    assert ids(study) == ids(laptop) == []
    assert holding_secrets(kept_files(lab), study.key) == []


def test_an_erasure_that_a_crash_cut_short_is_finished_at_the_next_unlocking(
    study, lab, monkeypatch
):
    who = secretive(study)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Study, "compact", lambda _: 1 / 0) or erase(study, who)
    study.close()
    assert holding_secrets(kept_files(lab), study.key)
    opening.open_study(study.path, study.key.recovery_key).close()
    assert holding_secrets(kept_files(lab), study.key) == []


@pytest.mark.parametrize("place", [3, 200, 9000, -3000, None])
def test_a_damaged_study_is_told_from_a_wrong_passphrase_and_restored(study, lab, place):
    who = secretive(study)
    table = wide_table(study)
    opening.close_study(study)
    typed = study.key.recovery_key
    with pytest.raises(UserError, match="is not damaged"):
        opening.restore_study(study.path, typed)
    data = bytearray(study.path.read_bytes())
    if place:
        data[place] ^= 1
    else:
        data.clear()
    study.path.write_bytes(data)
    with pytest.raises(opening.RestorableStudyError):
        opening.open_study(study.path, typed)
    restored = opening.restore_study(study.path, typed)
    assert wide_table(restored) == table
    assert [path.read_bytes() for path in lab.rglob("*.damaged")] == [data]
    erase(restored, who)
    assert holding_secrets(kept_files(lab), study.key) == []


def test_the_passphrase_of_an_earlier_study_at_the_same_path_is_just_wrong(study):
    study.close()
    study.path.unlink()
    opening.create_study(study.path, "Second", changed(), ANOTHER).close()
    with pytest.raises(WrongPassphraseError):
        opening.restore_study(study.path, PASSPHRASE)


def test_a_new_passphrase_takes_the_backups_with_it(study, lab):
    secretive(study)
    old_key = study.key
    with pytest.raises(UserError, match="at least 10"):
        opening.change_passphrase(study, "short")
    assert opening.change_passphrase(study, ANOTHER) == []
    assert holding_secrets(kept_files(lab), old_key) == []
    assert len(holding_secrets(kept_files(lab), study.key)) == 3
    assert len(ids(reopened(study))) == 1
    assert study.key.answers_to(ANOTHER)
    assert not study.key.answers_to(old_key.recovery_key)


def test_ten_backups_are_kept_and_a_missing_stick_is_reported(study, lab):
    (stick := lab / "stick").mkdir()
    backups.choose_second_folder(study, stick)
    shutil.rmtree(stick)
    for _ in range(12):
        who = enrolled(study)
        (problem,) = backups.back_up(study)
    assert f"No backup was made in {stick}" in problem
    kept = backups.backups_in(lab / "study-backups")
    assert len(kept) == 10
    assert who.encode() in deciphered(kept[0], study.key)


def test_what_macos_puts_beside_a_backup_is_not_taken_for_one(study, lab):
    (stick := lab / "stick").mkdir()
    backups.choose_second_folder(study, stick)
    (backup,) = stick.iterdir()
    backup.with_name(f"._{backup.name.replace('-P01-', '-P02-')}").write_bytes(b"attributes")
    backups.mark_for_scrubbing(study)
    assert backups.scrub(study) == []


def test_an_erasure_names_a_copy_that_was_opened_from_a_backup(study):
    take_part(study, who := enrolled(study))
    backups.back_up(study)
    newest = backups.backups_in(study_backups_folder())[0]
    copy = opening.usual_path("To look at")
    opening.set_up_from_bundle(newest, study.key.recovery_key, copy).close()
    new_study(opening.usual_path("Another study")).close()
    assert erase(study, who).out_of_reach == [f"{copy} (another copy of this study)"]
