"""Validation: the DSI paper's Study 1, the baselines, citations, and what is refused."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from cnstudio.analysis.requests import Validation
from cnstudio.analysis.validation import length
from cnstudio.errors import UserError
from cnstudio.text.normalise import normalise
from tests.analysis.tables import dataset, said, table
from tests.support import DATA, data_rows, little_stories

COLUMNS = ["id", "rating", "score", "kind"]
PLAIN = {"criteria": ("rating",), "scores": ("score",)}


def simulated(count=40):
    noise = np.random.default_rng(0).normal(size=(count, 2)).round(3)
    return [[n, a, a + b, "ab"[n % 2]] for n, (a, b) in enumerate(noise.tolist())]


def test_study_1_of_the_dsi_paper_comes_back(run):
    data_rows("dsi-study1.csv")
    request = Validation(
        tuple(f"StoryRater{number}" for number in range(1, 6)),
        scores=("DSI_bert", "DSI_mean"),
        covariates=("word_count", "readability", "freq", "aoa", "prev", "mtld"),
        only="columns",
    )
    report = run(DATA / "dsi-study1.csv", request)
    found = {row["Score"]: row for row in table(report, "Correlations with the mean")}
    assert (found["DSI_bert"]["r"], found["Single-rater average"]["r"]) == (".77", ".84")
    assert "DSI_bert, r = .77 [.70, .82]" in said(report)
    assert "DSI_bert takes R² from .531 to .663" in said(report)
    figures = {
        "dsi_bert/r2_gain_low": 0.07,
        "dsi_bert/r2_gain_high": 0.20,
        "dsi_bert/step2/dsi_bert/b": 33.26,
        "dsi_bert/step2/word_count/beta": 0.31,
        "dsi_bert/against/dsi_mean/pearson/difference": 0.23,
        "single_rater_average/pearson_low": 0.80,
        "single_rater_average/pearson_high": 0.88,
    }
    assert {name: round(report.statistics[name], 2) for name in figures} == figures
    assert report.statistics["dsi_bert/against/dsi_mean/pearson/z"] == pytest.approx(5.72, abs=0.03)


def test_texts_get_every_score_and_the_papers_baselines(run, score, models, corpus):
    texts = [*little_stories(10, seed=1), ""]
    rows = [[text, number * 7 % 5] for number, text in enumerate(texts)]
    report = run(dataset(rows, ["text", "coherence"], "text"), Validation(("coherence",)))
    columns = dict(zip(report.data.columns, zip(*report.data.rows[:10], strict=True), strict=True))
    assert columns["coherence"][3] == pytest.approx(score(texts[3]).coherence, rel=1e-5)
    centre = corpus.contents.vectors.mean(axis=0)
    vector = models.passage_encoder.embed(normalise(texts[3]).text)
    distance = 1 - vector @ centre / np.linalg.norm(centre)
    assert columns["centroid_distance"][3] == pytest.approx(distance, abs=1e-5)
    parts = np.array([columns["perplexity"], columns["centroid_distance"]])
    assert columns["perplexity_times_distance"] == pytest.approx(parts.prod(axis=0))
    assert columns["perplexity_plus_distance"] == pytest.approx(stats.zscore(parts, 1).sum(axis=0))
    (dsi,) = [row for row in report.main.rows if row[0] == "dsi"]
    assert dsi[1:3] == [10, pytest.approx(stats.pearsonr(columns["dsi"], columns["criterion"])[0])]
    assert "missing for 1 text (1 empty), in data row 11" in said(report)
    assert "Over Word count, Word frequency, Readability and MTLD" in said(report)


def test_text_length_is_varied_with_the_same_words(run, score, monkeypatch):
    monkeypatch.setattr(length, "_DESIGNS", [(5, 10)])  # for speed
    texts = little_stories(10, seed=1)
    data = dataset([[text, number] for number, text in enumerate(texts)], ["text", "y"], "text")
    report = run(data, Validation(("y",), only="dsi", length=True))
    (_, drawn), (title, (halves, whole)) = report.figures[-1].plot.panels
    assert title == "DSI, consecutive words"
    words = texts[0].split()
    first, second, both = (score(" ".join(words[a:b])).dsi for a, b in ((0, 5), (5, 10), (0, 10)))
    place = np.argmin(np.abs(np.array(whole) - both))
    assert (halves[place], whole[place]) == pytest.approx(((first + second) / 2, both), abs=1e-5)
    assert drawn[1] != whole
    assert [row["Parts"] for row in table(report, "Scores by the length")] == ["2", "1"] * 2


def test_citations_are_compared_within_venue_and_year(run):
    rows = [
        [f"{year}-{number}", number * scale, number % 7 + scale, year]
        for year, scale in ((2013, 100), (2018, 1))
        for number in range(50)
    ]
    request = Validation(**PLAIN, strata=("kind",), extremes=True)
    report = run(dataset(rows, COLUMNS), request)
    kept = [row for row in rows if not 5 <= int(row[0][5:]) < 45]
    area = roc_auc_score([int(row[0][5:]) > 5 for row in kept], [row[2] for row in kept])
    assert (report.statistics["score/n"], report.statistics["score/auc"]) == (
        20,
        pytest.approx(area),
    )
    assert abs(report.statistics["score/pearson"]) < 0.05
    logged = run(dataset(rows, COLUMNS), Validation(**PLAIN, logarithm=True)).statistics
    expected = stats.pearsonr(np.log1p([row[1] for row in rows]), [row[2] for row in rows])
    assert logged["score/pearson"] == pytest.approx(expected.statistic)


@pytest.mark.parametrize(
    ("cn", "perplexity", "outcome"),
    [(3, 0.2, "held"), (0.2, 3, "was reversed"), (-0.5, -3, "did not hold")],
)
def test_cn_beats_perplexity_only_by_going_with_the_criterion(run, cn, perplexity, outcome):
    noise = np.random.default_rng(0).normal(size=(100, 3)).tolist()
    rows = [[y, cn * y + a, perplexity * y + b] for y, a, b in noise]
    report = run(dataset(rows, ["rating", "cn", "perplexity"]), Validation(("rating",)))
    assert f"more so than perplexity, {outcome}:" in said(report)


def test_a_score_that_favours_a_group_is_named(run):
    rows = [[n, rating, score + 2 * (kind == "b"), kind] for n, rating, score, kind in simulated()]
    report = run(dataset(rows, COLUMNS), Validation(**PLAIN, group="kind"))
    assert "At the same criterion, score is higher in b than in a." in said(report)
    part = run(dataset(rows, COLUMNS), Validation(**PLAIN, where=(("Kind", " B"),)))
    assert part.statistics["score/pearson"] == pytest.approx(
        report.statistics["score/group/2/pearson"]
    )


@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (lambda rows: [[*r[:3], "a"] for r in rows], {"group": "kind"}, "only one group"),
        (lambda rows: [[r[0], 3, *r[2:]] for r in rows], {}, "'rating' is constant"),
        (lambda rows: [[*r[:2], 0, r[3]] for r in rows], {}, "'score' is constant"),
        (lambda rows: [*rows, [99, "good", 1, "a"]], {}, "'good' in data row 41"),
        (lambda rows: [*rows, rows[4]], {}, "rows 5 and 41 are duplicates"),
        (lambda rows: rows[:6], {}, "6 rows with rating"),
        (list, {"criteria": ("rating", "id")}, "different scales"),
        (list, {"scores": ()}, "no score to validate"),
        (list, {"scores": ("rating",)}, "both a score and the criterion"),
        (list, {"where": (("kind", "c"),)}, "It has 'a' and 'b'"),
        (list, {"logarithm": True}, "negative values"),
    ],
)
def test_a_table_that_cannot_be_validated_gets_its_cause(run, spoil, options, cause):
    with pytest.raises(UserError, match=cause):
        run(dataset(spoil(simulated()), COLUMNS), Validation(**PLAIN | options))


def test_a_row_for_each_rater_is_not_counted_as_many_texts(run):
    rows = [[text, judge + len(text) % 3] for text in little_stories(10) for judge in (1, 2)]
    with pytest.raises(UserError, match="each rater a column"):
        run(dataset(rows, ["text", "y"], "text"), Validation(("y",)))
