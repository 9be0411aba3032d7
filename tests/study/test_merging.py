"""What a bundle may do to the copy that merges it, and what it may only ask for."""

import shutil

import pytest

from cnstudio.errors import UserError
from cnstudio.study.export.tables import long_table
from cnstudio.study.running import enrolment
from cnstudio.study.running.arrangements import hand_over
from cnstudio.study.running.flow import flow_of
from cnstudio.study.running.roster import roster
from cnstudio.study.running.run import Run
from cnstudio.study.storage import decisions, opening, versions
from cnstudio.study.storage.bundles import merge_bundle
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.study import Study
from tests.study.simulation import (
    PASSPHRASE,
    bundle_of,
    changed,
    enrolled,
    new_laptop,
    quiet_protocol,
    records,
    take_part,
)
from tests.support import cnstudio


def exported(study):
    return {row["participant"] for row in records(long_table(study))}


def test_a_laptop_only_asks_the_master_to_erase(study):
    laptop = new_laptop(study, "Room 2")
    kept, gone = (take_part(study, enrolled(study)).participant.id for _ in range(2))
    erase(laptop, kept), erase(laptop, gone)
    merged = merge_bundle(study, sent := bundle_of(laptop))
    assert f"A bundle from Room 2 asks to erase {kept}" in str(merged)
    assert (len(roster(study)), exported(study), merged.erasures) == (2, set(), [])

    decisions.refuse(study, *decisions.requests_named(study, kept))
    assert f"{gone} is erased" in str(decisions.accept(study, *waiting_requests(study)))
    assert merge_bundle(study, sent).requests == []
    assert exported(study) == {each.id for each in roster(study)} == {kept}


def test_someone_who_declined_on_their_laptop_goes_from_the_master_unasked(study):
    laptop, who = new_laptop(study, "Room 2"), enrolled(study)
    hand_over(study, [who], laptop.laptop)
    merge_bundle(laptop, bundle_of(study, for_laptop=laptop.laptop))
    Run(laptop, who).decline()
    assert merge_bundle(study, bundle_of(laptop)).requests == []
    assert (roster(study), flow_of(study).declined) == ([], 1)


def test_a_masters_bundle_gives_a_copy_for_reading(study, lab):
    take_part(study, who := enrolled(study))
    key = study.key.recovery_key
    copy = opening.set_up_from_bundle(bundle_of(study), key, lab / "second.cnstudy")
    assert exported(copy) == {who}
    for change, refusal in (
        (lambda: versions.save_protocol(copy, changed(debrief="Mine")), "Only the master"),
        (lambda: new_laptop(copy, "Room 9"), "Only the master"),
        (lambda: enrolled(copy), "only for reading"),
        (lambda: opening.take_over(copy), "Master is not lost"),
    ):
        with pytest.raises(UserError, match=refusal):
            change()
    study.close()
    study.path.unlink()
    opening.take_over(copy)
    versions.save_protocol(copy, changed(debrief="Mine"))
    assert versions.standing(copy) == "frozen at version 2"


def test_a_copied_masters_protocol_replaces_none_unasked(study, lab):
    laptop = new_laptop(study, "Room 2")
    copied = opening.open_study(shutil.copy(study.path, lab / "c.cnstudy"), study.key.recovery_key)
    versions.save_protocol(copied, changed(consent="Not approved"))
    sent, approved = bundle_of(copied), versions.current_protocol(study)
    for each in (study, laptop):
        assert "made by another master copy" in str(merge_bundle(each, sent))
        assert versions.current_protocol(each) == approved
    decisions.refuse(study, *waiting_requests(study))
    merge_bundle(laptop, bundle_of(study))
    assert Run(laptop, enrolled(laptop)).protocol == versions.current_protocol(study) == approved


def test_a_clashing_id_holds_back_only_that_participant(study, lab, monkeypatch):
    laptop = new_laptop(study, "Room 2")
    twice, leaves = enrolled(laptop), take_part(laptop, enrolled(laptop)).participant.id
    copied = Study(shutil.copy(laptop.path, lab / "copied.cnstudy"), laptop.key)
    take_part(laptop, twice, ["Ours, one.", "Ours, two."])
    take_part(copied, twice)
    take_part(copied, sound := enrolled(copied))
    erase(copied, leaves)
    monkeypatch.setattr(enrolment, "new_id", lambda _: "P02-00004")
    enrolled(laptop), enrolled(copied)
    merge_bundle(study, bundle_of(laptop))

    merged = merge_bundle(study, bundle_of(copied))
    assert (merged.clashing, merged.participants) == (sorted(["P02-00004", twice]), 1)
    assert [each.participant for each in merged.requests] == [leaves]
    assert exported(study) == {twice, sound}
    assert records(long_table(study))[0]["text"] == "Ours, one."


def test_a_participant_is_handed_to_another_laptop_between_visits(study):
    versions.save_protocol(study, quiet_protocol("medication"))
    second, third = new_laptop(study, "Room 2"), new_laptop(study, "Room 3")
    take_part(second, who := enrolled(second))
    stays = enrolled(second)
    with pytest.raises(UserError, match="does not know that laptop"):
        hand_over(second, [who], third.laptop)
    merge_bundle(second, bundle_of(study))
    hand_over(second, [who], third.laptop)
    with pytest.raises(UserError, match="is run on Room 3"):
        Run(second, who)
    merge_bundle(third, bundle_of(second, for_laptop=third.laptop))
    assert stays not in [each.id for each in roster(third)]
    take_part(third, who)
    for laptop in (third, second):
        assert merge_bundle(study, bundle_of(laptop)).clashing == []
    rows = records(long_table(study))
    assert [(row["visit_number"], row["state"]) for row in rows[1:3]] == [
        (1, "finished"),
        (2, "finished"),
    ]
    assert len({row["topic"] for row in rows}) == 4


def test_the_commands_hand_over_and_decide(study, lab):
    def command(action, *arguments):
        return cnstudio("study", action, study.path, *arguments, CNSTUDIO_PASSPHRASE=PASSPHRASE)

    laptop, handed, leaves = new_laptop(study, "Room 2"), enrolled(study), enrolled(study)
    erase(laptop, leaves)
    study.close()
    assert command("hand", "room 2", handed.lower()).returncode == 0
    assert command("merge", bundle_of(laptop)).returncode == 1
    assert command("requests").rows == [{"name": leaves, "request": "erasure", "from": "Room 2"}]
    assert f"{leaves} is erased" in command("requests", "--accept", leaves).stderr
    command("bundle", lab / "for.cnbundle", "--for", "Room 2")
    merge_bundle(laptop, lab / "for.cnbundle")
    assert Run(laptop, handed).participant.group == "ADHD"
