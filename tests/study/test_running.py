"""Consent, visits, arms, questionnaires and flagged trials."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest

from cnstudio.errors import UserError
from cnstudio.study.export.files import SHAPES, table_of
from cnstudio.study.export.logs import schedule_table
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.checks import check_protocol
from cnstudio.study.protocol.definition import Field, Questionnaire, Score
from cnstudio.study.protocol.questionnaires import Occasion, scores_of
from cnstudio.study.running import enrolment, responses, run
from cnstudio.study.running.arrangements import arrange, record_visit
from cnstudio.study.running.balance import balance
from cnstudio.study.running.flow import flow_of
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged, State, participant_named, roster
from cnstudio.study.running.sound_levels import check_reading
from cnstudio.study.running.steps import Page
from cnstudio.study.storage import backups, versions
from tests.study.searching import deciphered
from tests.study.simulation import changed, enrolled, quiet_protocol, records, take_part

MOOD = Questionnaire(
    "mood",
    labels=("Never", "Rarely", "Often", "Always"),
    first_value=0,
    items=("One", "Two", "Three", "Four"),
    reversed=(2,),
)


def test_someone_who_declines_is_only_a_number(study, lab):
    who = enrolled(study, comorbidity="narcolepsy")
    backups.back_up(study)
    (declining := run.Run(study, who)).begin()
    declining.decline()
    flow = flow_of(study)
    assert (roster(study), flow.enrolled, flow.declined) == ([], 1, 1)
    assert balance(changed(), roster(study))[1][0].cells == ["0 of 30"] * 2
    assert not [shape for shape in SHAPES if who in repr([*table_of(study, shape)])]
    for file in (study.path, *(lab / "study-backups").iterdir()):
        assert b"narcolepsy" not in deciphered(file, study.key)


def test_nobody_is_exported_before_they_consent(study):
    run.Run(study, enrolled(study)).begin()
    assert long_table(study).rows == wide_table(study).rows == []
    assert flow_of(study).waiting == 1


def test_a_trial_whose_sound_failed_is_excluded_by_the_protocols_rule(study):
    def excluded(who):
        rows = [row for row in records(long_table(study)) if row["participant"] == who]
        return {
            row["condition"]: row["trial_exclusion_reason"] for row in rows if row["trial_excluded"]
        }

    failed, unheard, away = (enrolled(study) for _ in range(3))
    take_part(study, failed, flags={"unsupported": [Kind.AUDIO_FAILED]})
    take_part(study, unheard, answers={"sound_heard": 0})
    take_part(study, away, flags={"supported": [Kind.LOST_FOCUS]})
    assert excluded(failed) == excluded(unheard) == {"unsupported": "the sound failed"}
    assert excluded(away) == {}

    versions.save_protocol(study, changed(exclude_flagged=("audio_failed", "lost_focus")))
    assert excluded(away) == {"supported": "another window had the keyboard"}
    log_with_reason(study, away, Logged.TRIAL_EXCLUDED, "Phone rang", trial=1)
    log_with_reason(study, away, Logged.TRIAL_REINSTATED, "It was a moment", trial=2)
    assert list(excluded(away).values()) == ["Phone rang"]
    assert participant_named(study, away).counts


@pytest.mark.parametrize(
    ("reading", "aim", "refusal"),
    [(100, 70, "can harm hearing"), (86, 0, "can harm"), (76, 70, "down"), (64, 70, "up")],
)
def test_a_meter_reading_must_be_safe_and_near_the_aim(reading, aim, refusal):
    check_reading(75, aim)
    with pytest.raises(UserError, match=refusal):
        check_reading(reading, aim)


def test_the_export_has_the_last_reading_before_the_trial(study):
    checked = run.Run(study, who := enrolled(study))
    for decibels in (74, 70):
        checked.log(Logged.SOUND_CHECK, "Chatter and clatter, on speakers.", decibels=decibels)
    take_part(study, who)
    readings = {row["condition"]: row["decibels"] for row in records(long_table(study))}
    assert readings == {"supported": None, "unsupported": 70}


def test_visits_are_planned_on_enrolling_balanced_and_kept(study):
    versions.save_protocol(study, quiet_protocol("medication", arms=("training", "waiting")))
    people = [enrolled(study, group) for group in ("ADHD", "Control") for _ in range(8)]
    schedule = records(schedule_table(study))
    for group in (schedule[:8], schedule[8:]):
        assert set(Counter((r["arm"], r["visit_1"], r["order"]) for r in group).values()) == {1}

    who, planned = people[3], schedule[3]
    take_part(study, who)
    between = participant_named(study, who)
    assert (between.state, between.due) == (State.BETWEEN_VISITS, date.today() + timedelta(7))
    record_visit(study, between, 2, {"dose": 18.0})
    take_part(study, who)
    rows = records(long_table(study))
    assert [row["visit"] for row in rows[::2]] == [planned["visit_1"], planned["visit_2"]]
    assert [(row["position"], row["dose"]) for row in rows] == [
        (1, None),
        (2, None),
        (3, 18),
        (4, 18),
    ]
    assert {(row["arm"], row["state"]) for row in rows} == {(planned["arm"], "finished")}
    (person,) = records(wide_table(study))
    for row in rows:
        assert person[f"text_{row['visit']}_{row['condition']}"] == row["text"]
        assert person[f"today_total_{row['visit']}"] == row["today_total"]


def test_with_conditions_between_participants_each_does_one(study):
    versions.save_protocol(study, quiet_protocol(conditions_between=True))
    for _ in range(4):
        take_part(study, enrolled(study))
    rows = records(long_table(study))
    assert set(Counter((row["condition"], row["topic"]) for row in rows).values()) == {1}
    assert [(r["condition"], r["text"]) for r in records(wide_table(study))] == [
        (row["condition"], row["text"]) for row in rows
    ]


@pytest.mark.parametrize(
    ("score", "answers", "expected"),
    [
        (Score("s"), [3, 0, 1, 2], {"s": 9}),
        (Score("s", items=(2, 3), method="mean"), [3, 0, 1, 2], {"s": 2}),
        (Score("s", cutoff=9), [3, 0, 1, 2], {"s": 9, "s_met": 1}),
        (Score("s", cutoff=9), [3, 1, 1, 2], {"s": 8, "s_met": 0}),
        (Score("s", cutoff=1), [3, 0, None, 2], {}),
        (Score("s", most_skipped=1), [3, 0, None, 0], {"s": 8}),
        (Score("s", method="count", thresholds=(2, 2, 3, 3)), [2, 1, 2, 3], {"s": 3}),
    ],
)
def test_a_questionnaires_scores(score, answers, expected):
    occasion = Occasion("mood", "before", changed(MOOD, scores=(score,)))
    given = {f"mood_{n}": each for n, each in enumerate(answers, 1) if each is not None}
    assert scores_of(occasion, given) == {f"mood_{name}": each for name, each in expected.items()}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reversed": (5,)}, "has no item 5"),
        ({"labels": ("Only",)}, "number of points"),
        ({"scores": (Score("s", items=(1, 1)),)}, "twice"),
        ({"scores": (Score("s", method="count"),)}, "needs one threshold"),
        ({"scores": (Score("s"), Score("s"))}, "More than one"),
    ],
)
def test_a_questionnaire_that_cannot_be_scored_says_why(changes, message):
    with pytest.raises(UserError, match=message):
        check_protocol(changed(questionnaires=(changed(MOOD, **changes),)))


def test_questionnaires_come_when_the_protocol_says(study):
    given = (
        changed(MOOD, when="both"),
        changed(MOOD, name="trait", every_visit=False),
        changed(MOOD, name="effort", when="trial"),
    )
    versions.save_protocol(study, quiet_protocol("medication", questionnaires=given))
    who, asked = enrolled(study), []
    for visit in (1, 2):
        (coming := run.Run(study, who)).begin()
        if visit == 1:
            coming.consent()
        asked.append([step.name for step in coming.steps() if step.name])
        take_part(study, who, answers={f"mood_after_{n}": visit for n in range(1, 5)})
    assert asked == [
        ["mood_before", "trait", "effort", "effort", "mood_after"],
        ["mood_before", "effort", "effort", "mood_after"],
    ]
    rows = records(long_table(study))
    assert [row["mood_after_total"] for row in rows] == [5, 5, 7, 7]
    assert len({row["trait_total"] for row in rows} - {None}) == 1
    assert None not in [row["effort_total"] for row in rows]


def test_half_a_questionnaire_is_there_after_a_crash(study):
    versions.save_protocol(study, quiet_protocol("medication", instructions=""))
    (first := run.Run(study, who := enrolled(study))).begin()
    first.consent()
    first.save_answers(first.steps()[0], {"today_2": 0})
    again = run.Run(study, who)
    assert again.answers_so_far(again.steps()[0]) == {"today_2": 0}
    run.drop_out(study, who, "Went home")
    assert not responses.answers_of(study, who)


def test_a_child_and_extra_time_are_recorded(study):
    child, adult = enrolled(study, age="11"), enrolled(study, age="18")
    before = participant_named(study, child)
    arrange(study, before, replace(before.arrangements, type_size=150, extra_time=25))
    assert [run.Run(study, who).needs_parent for who in (child, adult)] == [True, False]
    assert run.Run(study, child).steps()[0].page is Page.CONSENT
    take_part(study, child), take_part(study, adult)
    names = ("consent_by", "type_size", "extra_time", "time_limit_unsupported")
    assert [tuple(map(row.get, names)) for row in records(wide_table(study))] == [
        ("parent and child", 150, 25, 150),
        ("participant", 100, 0, 120),
    ]


def test_one_person_twice_is_noticed(study, lab):
    known = {"age": 24.0, "verbal_iq": 112.0, "first_language": "Welsh"}
    for other, is_alike in (
        (known | {"first_language": "welsh", "education": 15.0}, True),
        (known | {"age": 25.0}, False),
        ({"age": 24.0}, False),
    ):
        assert enrolment.look_alike(changed(), known, other) is is_alike
    screened = changed(fields=(Field("age", is_unique=True),))
    assert enrolment.look_alike(screened, known, {"age": 24.0, "verbal_iq": 90.0})

    who = enrolment.enrol(study, enrolment.Details("ADHD", known))
    (lab / "t.csv").write_text("group,age,verbal_iq\nControl,30,99\nControl,24,112\n")
    assert f"row 2 (like {who})" in enrolment.read_enrolments(study, lab / "t.csv").notes[-1]
