"""Group by condition: predictions, who is left out, and what is refused. The data are simulated."""

import random

import pytest

from cnstudio.analysis.requests import GroupByCondition
from cnstudio.errors import UserError
from cnstudio.scoring.openings import opening
from tests.analysis.tables import COLUMNS, dataset, said, simulated_rows, table
from tests.support import little_stories

pytestmark = pytest.mark.usefixtures("few_permutations")
CN = GroupByCondition(measures=("cn",))


def changed(rows, column, value, where=lambda row: True):
    place = COLUMNS.index(column)
    return [[*row[:place], value, *row[place + 1 :]] if where(row) else row for row in rows]


@pytest.mark.parametrize(
    ("surprise", "coherence", "cn", "outcomes"),
    [
        ((2, 2, 0, 0), (2, -2, 0, 0), (4, 0, 0, 0), ["Held", "Held", "Held in part"]),
        ((0, 0, 2, 2), (-2, 2, 0, 0), (3, 3, 0, 0), ["Reversed", "Reversed", "Did not hold"]),
        ((2, 0, 2, 0), (6, 2, 0, 0), (0, -4, 0, 0), ["Did not hold", *["Held in part"] * 2]),
    ],
)
def test_each_prediction_is_judged_by_its_direction(run, surprise, coherence, cn, outcomes):
    rows = simulated_rows(cn, surprise, coherence)
    report = run(dataset(rows[::-1]), GroupByCondition())
    assert [row["Outcome"] for row in table(report, "Predictions")] == outcomes


def test_predictions_never_guess_which_group_has_adhd(run):
    rows = simulated_rows(surprise=(2, 2, 0, 0))
    request = GroupByCondition(measures=("surprise",))
    renamed = changed(rows, "group", "A non-ADHD", lambda row: row[1] == "control")
    assert "ADHD group: held" in said(run(dataset(renamed), request))
    coded = changed(rows, "group", "z", lambda row: row[1] == "ADHD")
    assert "were not assessed" in said(run(dataset(coded), request))
    chosen = GroupByCondition(measures=("surprise",), adhd="Z")
    assert "ADHD group: held" in said(run(dataset(coded), chosen))


def test_a_measure_that_is_always_at_its_floor_does_not_stop_the_others(run):
    rows = changed(simulated_rows(), "surprise", 0)
    rows = changed(rows, "cn", 0, lambda row: row[2] == "supported" or row[0] == "A3")
    report = run(dataset(rows), GroupByCondition())
    assert "Surprise S is constant" in said(report)
    assert table(report, "Predictions")[0]["Outcome"] == "Not tested"
    floors = [row["At 0"] for row in table(report, "Descriptive statistics for Published CN")]
    assert floors == ["100%", "8%", "100%", "0%"]
    assert table(report, "Simple effects on Published CN")[0]["p"] == "—"
    assert {row[-1] for row in report.main.rows} == {"cn", "coherence"}


def test_everyone_who_is_left_out_is_listed_with_the_reason(run):
    rows = [[*row, "", 20 + len(row[0]) + int(row[0][1:])] for row in simulated_rows()]
    rows[2][3] = "NA"
    rows[4][6] = rows[5][6] = "1"
    rows[6][1] = rows[7][1] = ""
    rows[8][7] = rows[9][7] = ""
    rows[11][1] = rows[11][7] = ""  # the other row says both
    rows[1][0] = ""
    columns, request = (
        [*COLUMNS, "excluded", "age"],
        GroupByCondition(measures=("cn",), covariates=("age",)),
    )
    report = run(dataset(rows, columns), request)
    assert {row["Participant"]: row["Reason"] for row in table(report, "Participants who")} == {
        "A0": "no row for unsupported",
        "A1": "no value for supported",
        "A2": "excluded",
        "A3": "no group",
        "A4": "no age",
    }
    assert "a participant or a condition: data row 2." in said(report)
    assert report.main.rows == run(dataset(rows[10:], columns), request).main.rows


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows[:24], "'group' has only one group, 'ADHD'"),
        (lambda rows: rows[::2], "only one condition"),
        (lambda rows: rows[:24] + rows[24::2], "The cell 'control' × 'unsupported' is empty"),
        (lambda rows: changed(rows, "cn", 0.5), "Published CN is constant: it is 0.5"),
        (lambda rows: [[*r[:3], r[0][1:], *r[4:]] for r in rows], "by a constant amount"),
        (lambda rows: changed(rows, "cn", "high", lambda r: r is rows[4]), "'high' in data row 5"),
        (lambda rows: [*rows, rows[2]], "data rows 3 and 49. They are duplicates"),
        (lambda rows: [*rows, [*rows[2][:3], 1, 2, 3]], "'A1' has 2 rows for 'supported'"),
        (lambda rows: [[r[0][1:], *r[1:]] for r in rows], "more than one value of 'group'"),
        (lambda rows: changed(rows, "group", "contol", lambda r: r[0] == "c1"), "mistyped"),
    ],
)
def test_a_table_that_cannot_be_tested_gets_its_cause(run, spoil, cause):
    with pytest.raises(UserError, match=cause):
        run(dataset(spoil(simulated_rows())), CN)


def test_covariates_may_be_categories_but_not_the_group_again(run):
    rows = [
        [*row, "fm"[int(row[0][1:]) % 2], int(row[0][1:]) % 2, row[0][0]]
        for row in simulated_rows()
    ]
    data = dataset(rows, [*COLUMNS, "sex", "male", "site"])
    named, coded = (
        GroupByCondition(measures=("cn",), covariates=(each,)) for each in ("sex", "male")
    )
    assert run(data, named).statistics == pytest.approx(run(data, coded).statistics)
    with pytest.raises(UserError, match="repeat one another or the groups"):
        run(data, GroupByCondition(measures=("cn",), covariates=("site",)))


def test_an_effect_that_only_unequal_spreads_make_significant_does_not_count(run):
    """Four with ADHD vary widely, and 20 controls hardly do."""
    rows = simulated_rows(size=20)
    rows = [
        [*row[:3], 5 * (row[2] == "supported") + 4 * row[3] - 30, 0, 0] for row in rows[:8]
    ] + rows[40:]
    report = run(dataset(rows), CN)
    interaction = table(report, "Mixed ANOVA")[2]
    assert float(interaction["p"].lstrip("< ")) < 0.05 < float(interaction["pWelch"])
    assert table(report, "Predictions")[2]["Outcome"] == "Did not hold"
    assert "group × condition is not significant once the groups may differ" in said(report)
    assert any("interaction was not significant" in getattr(b, "text", "") for b in report.blocks)


def test_surprise_at_its_ceiling_is_reported(run):
    rows = [[*row[:4], min(row[4] / 9.4, 1), 0] for row in simulated_rows()]
    told = f"Surprise S is at its ceiling of 1 for {sum(row[4] == 1 for row in rows)} of 48 texts"
    report = run(dataset(rows), GroupByCondition(measures=("surprise",)))
    assert told in said(report)
    assert told in said(run(dataset(rows), CN))
    assert all(row["At 1"] != "0%" for row in table(report, "Descriptive"))


def test_conditions_between_participants_must_be_asked_for_in_a_plain_table(run):
    rows = [[row[0] + row[2][0], *row[1:]] for row in simulated_rows(cn=(2, 0, 0, 0))]
    with pytest.raises(UserError, match=r"Nobody has more than one 'condition'.*--factor"):
        run(dataset(rows), CN)
    request = GroupByCondition(within="none", measures=("cn",), factors=("condition",))
    effects = run(dataset(rows), request).main.rows
    assert [row[3] for row in effects] == [44] * 3
    assert effects[2][4] < 0.01


def test_repeated_rows_are_averaged_on_request(run):
    rows = simulated_rows(cn=(1, 0, 0, 0))
    twice = [[*row[:3], row[3] + step, *row[4:]] for row in rows for step in (-row[4], row[4])]
    averaged = run(dataset(twice), GroupByCondition(measures=("cn",), averages=True))
    assert averaged.statistics == pytest.approx(run(dataset(rows), CN).statistics, abs=1e-9)


def test_practice_shows_in_the_order_check_by_position_or_by_name(run):
    rows = []
    for row in simulated_rows():
        first = int(row[0][1:]) % 2
        position = 1 + (first != (row[2] == "unsupported"))
        rows.append([*row[:3], row[3] + 3 * position, *row[4:], position, "AB"[first], "AB"])
    data = dataset(rows, [*COLUMNS, "position", "sequence", "same"])
    report = run(data, CN)
    assert "may matter for Published CN (order × condition, p < .001, Welch p < .001)" in said(
        report
    )
    by_name = run(data, GroupByCondition(measures=("cn",), order="sequence"))
    assert table(by_name, "The order check") == table(report, "The order check")
    assert "confounded" in said(run(data, GroupByCondition(measures=("cn",), order="same")))


def test_texts_are_scored_described_and_tested_again_at_one_length(run, score):
    stories = little_stories(10, seed=1)
    design = [row[:3] for row in simulated_rows(size=3)][:10]
    design += [["c2", "control", "supported"], ["c2", "control", "unsupported"]]
    texts = [*stories, "Too short.", " ".join(random.Random(0).sample(stories[0].split(), 12))]
    texts[0] = texts[0].replace(" a", " a qzxvk", 1) + " It was a bigg surprize."
    rows = [[*cells, text] for cells, text in zip(design, texts, strict=True)]
    report = run(dataset(rows, [*COLUMNS[:3], "text"], "text"), GroupByCondition(first_words=10))
    cells = table(report, "The texts in each cell")
    assert [cell["Unscored"] for cell in cells] == ["0", "0", "1 too short", "0"]
    assert [cell["Typos"] != "0.0%" for cell in cells] == [True, False, False, False]
    assert all(cell["Corpus fit"].isdigit() for cell in cells)
    assert "participant c2, no value for supported (too short)" in said(report)
    first = dict(zip(report.data.columns, report.data.rows[1], strict=True))
    assert first["guarded_cn"] == pytest.approx(score(texts[1]).guarded_cn, rel=0.01)
    assert first["dsi_opening"] == pytest.approx(score(opening(texts[1], 10)).dsi, abs=1e-5)
    assert table(report, "The ANOVAs on the first 10 words")[-1]["df"] == "1, 3"
    methods = report.blocks[-3].text
    assert all(each in methods for each in score(texts[1]).provenance.models.split())
    assert score(texts[1]).provenance.corpus in methods


def test_scores_from_two_corpora_are_never_mixed(run):
    rows = [[*row, "ok", "a b c", "fiction@0", "text 1"] for row in simulated_rows()]
    columns = [*COLUMNS, "status", "models", "corpus", "method"]
    texts = dataset([[*row, "some words"] for row in rows], [*columns, "text"], "text")
    assert "does not have that very version" in said(run(texts, CN))
    rows[3][-2] = "ml-abstracts@0"
    with pytest.raises(UserError, match="made with fiction@0 and with ml-abstracts@0"):
        run(dataset(rows, columns), CN)
