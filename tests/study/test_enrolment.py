import pytest

from cnstudio.errors import UserError
from cnstudio.files.export import export_table
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.running import enrolment, run
from cnstudio.study.running.arrangements import hand_over
from cnstudio.study.running.balance import balance
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged, participant_named, roster
from cnstudio.study.storage import bundles, erasure, versions
from tests.study.simulation import changed, enrolled, new_laptop, records, take_part

CLEAN = "group,age,verbal_iq,medication,last_dose\nADHD,23,112,stimulant,2.5\nControl,31,,none,\n"
FORMS = {
    "semicolons": "Group;Age;Verbal IQ;Medication;Hours since the last dose\r\n"
    "adhd ;23,0;1,12E+02;Stimulant;2,5\r\n\r\nCONTROL; 31;NA;None;-\r\n",
    "names": "Screening list\n\nName,E-mail,group,age,verbal_iq,medication,last_dose\n"
    "Quillon Zarf,q@example.org,ADHD,23,112,stimulant,2.5\n"
    "B,b@example.org,Control,31,n/a,none,#NULL!\n",
}


def imported(study, lab, content):
    (file := lab / "people.csv").write_text(content, "utf-8-sig")
    return enrolment.read_enrolments(study, file)


def test_a_table_as_labs_save_it_gives_the_same_people_and_no_names(study, lab):
    clean = imported(study, lab, CLEAN).rows
    assert [(each.group, each.values) for each in clean] == [
        ("ADHD", {"age": 23, "verbal_iq": 112, "medication": "stimulant", "last_dose": 2.5}),
        ("Control", {"age": 31, "medication": "none"}),
    ]
    assert [imported(study, lab, form).rows for form in FORMS.values()] == [clean, clean]
    assert "Not read, and not stored: Name, E-mail." in imported(study, lab, FORMS["names"]).notes
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    export_table(lab / "people.xlsx", header, rows)
    assert enrolment.read_enrolments(study, lab / "people.xlsx").rows == clean
    ids = enrolment.enrol_all(study, clean)
    assert [each.id for each in roster(study)] == ids
    with pytest.raises(UserError, match="enrolled already: 1 and 2"):
        imported(study, lab, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Control", "Contrl", "Row 2 .* 'Contrl', and must be one of: ADHD, Control"),
        ("23", "twenty", "Row 1 .* 'Age' must be a number"),
        ("23", "230", "at most 110"),
        ("2.5", '"1,500"', "could mean two things"),
        ("last_dose", "Age", "more than one column for 'age'"),
        ("group", "arm", "no column named 'group'"),
    ],
)
def test_a_faulty_table_enrols_nobody(study, lab, old, new, message):
    with pytest.raises(UserError, match=message) as refusal:
        imported(study, lab, CLEAN.replace(old, new))
    assert "--text-column" not in str(refusal.value)


def test_the_slot_of_anyone_who_leaves_goes_to_the_next_in_their_group(study):
    def begin(group="ADHD"):
        return take_part(study, enrolled(study, group), trials=1).participant

    dropped, stopped, excluded, erased, stays = (begin() for _ in range(5))
    run.drop_out(study, dropped.id, "Did not come back")
    run.Run(study, stopped.id).stop()
    log_with_reason(study, excluded.id, Logged.EXCLUDED, "Took a call")
    erasure.erase(study, erased.id)
    assert begin("Control").allocation.slot == 0
    later = [begin().allocation for _ in range(5)]
    assert [each.slot for each in (stays.allocation, *later)] == [4, 0, 1, 2, 3, 5]
    gone = (dropped, stopped, excluded, erased)
    assert [each.plan for each in later[:4]] == [each.allocation.plan for each in gone]


def test_pilots_and_previews_stay_out_of_the_data_and_freeze_nothing(study):
    take_part(study, run.start_pilot(study).participant.id)
    preview = run.start_preview(changed(corpus="only on the master"), {})
    take_part(preview.study, preview.participant.id)
    assert (versions.standing(study), len(roster(study))) == ("a draft", 1)
    assert long_table(study).rows == wide_table(study).rows == []
    assert take_part(study, enrolled(study)).participant.allocation.slot == 0


def test_the_protocol_freezes_at_the_first_real_participant(study):
    versions.save_protocol(study, changed(consent="Reworded"))
    first, second = enrolled(study), enrolled(study)
    assert versions.versions(study) == []
    take_part(study, first, trials=1)
    versions.save_protocol(study, changed(consent="Reworded"))
    versions.save_protocol(study, changed(consent="Again", primary_outcome="dsi"))
    one, two = versions.versions(study)
    assert (one.protocol.consent, one.protocol.primary_outcome, two.label) == (
        "Reworded",
        "cn",
        "2",
    )
    assert one.basis.corpus.startswith(f"{DEFAULT_CORPUS}@")
    assert "SmolLM2-135M" in one.basis.models
    assert (run.Run(study, first).protocol, run.Run(study, second).protocol) == (
        one.protocol,
        two.protocol,
    )
    laptop = new_laptop(study, "Room 2")
    with pytest.raises(UserError, match="Only the master"):
        versions.save_protocol(laptop, changed())


def test_a_correction_after_the_run_needs_a_reason(study):
    take_part(study, who := enrolled(study, age="32"))
    before = participant_named(study, who)
    details = enrolment.Details("Control", before.values | {"age": 23.0})
    with pytest.raises(UserError, match="Give a reason"):
        enrolment.correct(study, before, details, " ")
    enrolment.correct(study, before, details, "Digits swapped")
    assert [(row["group"], row["age"]) for row in records(wide_table(study))] == [("Control", 23)]
    assert participant_named(study, who).logged(Logged.CORRECTED)[0]["reason"] == "Digits swapped"


def test_balance_counts_those_who_are_in_the_sample(study):
    for group, age in (("ADHD", 20), ("ADHD", 24), ("Control", 26), ("Control", 30), ("ADHD", 90)):
        last = enrolled(study, group, age=str(age))
    log_with_reason(study, last, Logged.EXCLUDED, "Too old")
    _, lines = balance(versions.current_protocol(study), roster(study))
    found = {line.title: line for line in lines}
    assert found["In the sample"].cells == ["2 of 30", "2 of 30"]
    assert found["Left or excluded"].cells == ["1", "0"]
    assert found["Age"].cells == ["22.0 ± 2.8", "28.0 ± 2.8"]
    assert found["Age"].difference == pytest.approx(6 / 8**0.5)
    log_with_reason(study, last, Logged.REINSTATED, "No age limit after all")
    assert roster(study)[-1].counts


def test_an_age_that_is_added_on_another_laptop_asks_for_a_parent(study, lab):
    laptop, who = new_laptop(study, "Room 2"), enrolled(study, age="")
    hand_over(study, [who], laptop.laptop)
    bundles.send_bundle(study, bundle := lab / "handed.cnbundle")
    bundles.merge_bundle(laptop, bundle)
    assert not run.Run(laptop, who).needs_parent
    details = enrolment.Details("ADHD", {"age": 15.0})
    enrolment.correct(laptop, participant_named(laptop, who), details, "")
    assert run.Run(laptop, who).needs_parent


@pytest.mark.parametrize("quieter", ["chatter", "white"])
def test_two_levels_that_would_play_equally_loud_are_refused(study, quieter):
    quiet, noisy = versions.current_protocol(study).conditions
    protocol = changed(conditions=(changed(quiet, sound=quieter, decibels=50), noisy))
    with pytest.raises(UserError, match=r"50 dB .* 70 dB, but they would be equally loud"):
        versions.save_protocol(study, protocol)
    versions.save_protocol(study, between := changed(protocol, conditions_between=True))
    assert versions.current_protocol(study) == between
