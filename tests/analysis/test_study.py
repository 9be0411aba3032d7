"""Analysing and rating a study of simulated participants, whose texts must stay inside it."""

import random
import tempfile
from contextlib import closing
from dataclasses import replace

import pytest

from cnstudio.analysis.rating.blinding import Mark, code_of, texts_for
from cnstudio.analysis.rating.scales import Assignment, scales_for
from cnstudio.analysis.report_files import report_files
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.analysis.study_source import StudySource
from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.definition import Field
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.export_log import exports_holding
from tests.analysis.tables import dataset, said, table
from tests.study.simulation import PASSPHRASE, enrolled, new_study, quiet_protocol, take_part
from tests.support import cnstudio, little_stories

pytestmark = pytest.mark.usefixtures("few_permutations")
TEXTS = little_stories(10, seed=1)
SECONDS = GroupByCondition(measures=("seconds",), first_words=0)


@pytest.fixture
def study(tmp_path):
    """Four who finished, one who stopped halfway, and one who has not begun."""
    study, rng = new_study(tmp_path / "simulated.cnstudy", quiet_protocol()), random.Random(0)
    with pytest.raises(UserError, match="Nobody has taken part"):
        StudySource(study)
    groups = quiet_protocol().groups
    study.people = [enrolled(study, groups[number % 2], rng) for number in range(6)]
    for number, who in enumerate(study.people[:5]):
        take_part(study, who, TEXTS[2 * number :], trials=1 if number == 4 else None, rng=rng)
    yield study
    study.close()


def test_a_study_needs_no_options_and_is_scored_as_it_froze(study, run, score):
    report = run(StudySource(study).dataset(), GroupByCondition(first_words=0))
    assert f"not yet begun, and so left out: {study.people[5]}" in said(report)
    (left_out,) = table(report, "Participants who")
    assert (left_out["Participant"], left_out["Left out of"]) == (
        study.people[4],
        "All measures",
    )
    assert "(not written)" in left_out["Reason"]
    assert table(report, "Predictions")[1]["Outcome"] != "Not tested"
    scored = [row[report.data.columns.index("dsi")] for row in report.data.rows]
    assert sorted(filter(None, scored)) == pytest.approx(
        sorted(score(text).dsi for text in TEXTS[:9]), abs=1e-5
    )


def test_ratings_stay_in_the_study_and_its_sheets_are_logged(study, home, tmp_path, monkeypatch):
    source, who = StudySource(study), study.people[0]
    assert set(texts_for(source.unrated, "Ann").values()) == set(TEXTS[:9])
    source.keep({Mark(code_of(text), "Ann", "creativity"): 5 for text in TEXTS[1:3]})
    assert sorted(StudySource(study).dataset().cells("creativity_by_Ann"))[-3:] == ["", "5", "5"]
    assert not (home / "ratings.sqlite").exists()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no temporary file can be made"))
    source.write_sheet(tmp_path / "bo.xlsx", Assignment("Bo", scales_for()))
    assert [each.kind for each in exports_holding(study, who)] == ["rating sheet"]
    erase(study, who)
    assert list(StudySource(study).ratings()) == [Mark(code_of(TEXTS[2]), "Ann", "creativity")]


def test_the_command_opens_a_study_and_logs_its_report(study, tmp_path):
    study.close()
    page = tmp_path / "report.html"
    options = ["--measure", "seconds", "-o", page]
    assert cnstudio("analyze", study.path, *options, CNSTUDIO_PASSPHRASE=PASSPHRASE).returncode == 0
    assert "Mixed ANOVA on seconds" in page.read_text("utf-8")
    again = type(study)(study.path, study.key)
    assert [each.path for each in exports_holding(again, study.people[0])] == [str(page)]
    again.close()


def simulated(path, protocol, groups):
    """Everyone finishes. The first one's sound fails."""
    study, rng = new_study(path, protocol), random.Random(0)
    for number, group in enumerate(groups):
        who = enrolled(study, group, rng, age=str(20 + number))
        flags = {} if number else {"unsupported": [Kind.AUDIO_FAILED]}
        for _ in range(protocol.visit_count):
            take_part(study, who, rng=rng, flags=flags)
    with closing(study):
        return StudySource(study).dataset()


def test_a_report_has_the_flow_the_demographics_and_the_flagged_trials(tmp_path, run):
    data = simulated(tmp_path / "s.cnstudy", quiet_protocol(), ["ADHD", "Control"] * 3)
    report = run(data, SECONDS)
    assert {row[""]: row["ADHD"] for row in table(report, "Flow of")} == {
        "Enrolled": "",
        "Consented": "3",
        "A trial was excluded": "1",
        "Analysed": "2",
    }
    age = table(report, "The analysed participants")[1]
    assert list(age.values()) == ["Age", "23.0 ± 1.4", "23.0 ± 2.0", "0.00"]
    assert "excluded for unsupported (the sound failed)" in said(report)
    assert list(table(report, "Flagged trials")[0].values()) == ["The sound failed", "0", "1", "1"]
    assert [row["n"] for row in table(report, "Manipulation checks")] == ["5"] * 3

    # An export of the first release has the flag, and no rule.
    kept = [at for at, name in enumerate(data.columns) if not name.startswith("trial_exclu")]
    older = dataset(
        [[row[at] for at in kept] for row in data.rows], [data.columns[at] for at in kept]
    )
    assert run(older, SECONDS).main == report.main


@pytest.mark.parametrize(
    ("changes", "groups", "effects"),
    [
        ({"conditions_between": True}, ["ADHD", "Control"] * 6, ["group", "condition"]),
        ({"name": "medication"}, ["ADHD"] * 5, ["visit", "condition"]),
        ({"arms": ("training", "waiting")}, ["ADHD"] * 6, ["arm", "condition"]),
    ],
)
def test_the_analysis_follows_the_design(tmp_path, run, changes, groups, effects):
    data = simulated(tmp_path / "s.cnstudy", quiet_protocol(**changes), groups)
    report = run(data, SECONDS)
    assert [row[0] for row in report.main.rows] == [*effects, ":".join(effects)]
    assert finish(report_files(report))["figure-2.svg"]
    if "visit" in effects:  # a questionnaire that is given once in each
        request = GroupByCondition(measures=("today_total",), first_words=0)
        with pytest.raises(UserError, match="choose 'none'"):
            run(data, request)
        assert [row[0] for row in run(data, replace(request, within="none")).main.rows] == ["visit"]


def test_a_labs_own_detail_keeps_a_name_that_the_export_has_since_taken(tmp_path, run):
    own = Field("extra_time", kind="choice", choices=("yes", "no"))
    data = simulated(tmp_path / "s.cnstudy", quiet_protocol(fields=(own,)), ["ADHD"] * 3)
    data = data.filling({row: {"extra_time": "yes"} for row in range(len(data.rows))})
    assert set(data.cells("extra_time_2")) == {"0"}
    assert [row[0] for row in run(data, SECONDS).main.rows] == ["condition"]
