"""Fitting a rating model to a table, on the real models. The raters are simulated."""

import csv
import io
import random

import numpy as np
import pytest

from cnstudio import api
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import FitRatingModel
from cnstudio.analysis.rating.blinding import Mark, next_texts
from cnstudio.analysis.report_files import report_messages
from cnstudio.analysis.requests import RatingFit
from cnstudio.errors import UserError
from cnstudio.inference.catalogue import Role
from cnstudio.progress import finish
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, STORY, cnstudio, little_stories, random_words, write_csv

STORIES = little_stories(110)
COLUMNS = ["participant", "prompt", "group", "text", "Ann", "Bo"]


def liking(story):
    return 2 + 2 * ("sailor" in story or "dog" in story) + ("forest" in story)


def table_rows(rated, count=None):
    rng, rows = random.Random(0), []
    for number, story in enumerate(STORIES[: count or rated]):
        marks = [liking(story) + rng.choice([-1, 0, 0, 1]) if number < rated else "" for _ in "ab"]
        rows.append([number // 2, "xy"[number % 2], "AB"[number // 2 % 2], story, *marks])
    return rows


@pytest.fixture(scope="module")
def fit(models):
    state, memory = WorkerState(), {}
    state.get(Scorers).models = models

    def fit(rows, criteria=("Ann", "Bo"), **options):
        table = Dataset.of("t.csv", COLUMNS, rows, "text")
        return finish(FitRatingModel(table, RatingFit(criteria, **options), memory).run(state))

    return fit


@pytest.fixture(autouse=True)
def few_repeats(monkeypatch):
    monkeypatch.setattr("cnstudio.scoring.predicted_rating.lab_testing._MOST_REPEATS", 2)


def test_the_report_gives_what_a_reviewer_would_ask_for(fit, model_runs):
    rows = table_rows(110)
    report = fit(rows, group="group")
    found, said = report.statistics, " ".join(report_messages(report))
    assert Role.LANGUAGE not in model_runs
    assert found["r"] > 0.8 > 0.4 > abs(found["word_count_r"])
    ann, bo = np.array([row[4:] for row in rows]).T
    assert found["one_rater_r"] == pytest.approx(np.corrcoef(ann, bo)[0, 1])
    assert found["one_rater_r"] < found["model_with_others_r"] < found["r"]
    assert min(found["prompt/x/new_r"], found["group/B/r"]) > 0.7
    assert "No difference between the groups" in said
    assert "texts of one participant were held out together" in report.blocks[-2].text

    held = [*csv.DictReader(io.StringIO(report.attachments["held-out-predictions.csv"].decode()))]
    pairs = np.array([[row["rating"], row["predicted"]] for row in held], float).reshape(2, -1, 2)
    assert np.mean([np.corrcoef(each.T)[0, 1] for each in pairs]) == pytest.approx(found["r"])
    assert not any(b"sailor" in content for content in report.attachments.values())


def test_it_says_when_to_go_on_and_when_to_stop(fit):
    one_group = [[*row[:2], "A", *row[3:]] for row in table_rows(40)]
    said = " ".join(fit(one_group, group="group").messages)
    assert ("Keep rating" in said, "have 1 group." in said) == (True, True)
    plain = [[*row[:4], 3 + 2 * ("rain" in row[3]), ""] for row in table_rows(110)]
    assert "no longer helps" in " ".join(fit(plain, ("Ann",)).messages)
    rng = random.Random(1)
    by_chance = fit([[*row[:4], rng.randint(1, 7), ""] for row in plain], ("Ann",))
    assert "no better than chance" in " ".join(by_chance.messages)
    assert not by_chance.statistics["has_enough"]


def test_raters_who_mark_one_group_down_are_noticed(fit):
    rows = [[*row[:4], row[4] - 2 * (row[2] == "B"), ""] for row in table_rows(80)]
    assert "the model favours B over A" in " ".join(fit(rows, ("Ann",), group="group").messages)


def test_the_rest_are_filled_in_and_the_odd_ones_marked(fit):
    odd = ["Fry the onions until soft, add two tomatoes and simmer for ten minutes.", "", STORY]
    odd.append(random_words(14, random.Random(0)))
    rows = table_rows(70, 90) + [["", "", "", text, "", ""] for text in odd]
    rows[89][1] = "z"
    columns = fit(rows, predicts=True).predictions
    expected = ["held_out"] * 70 + ["predicted"] * 21 + ["empty", "too_long", "nonsense"]
    assert columns["rating_basis"] == expected
    assert columns["predicted_rating"][70:90] == pytest.approx(
        [*map(liking, STORIES[70:90])], abs=1
    )
    assert columns["predicted_rating"][-3:] == [None] * 3
    assert columns["unlike_rated"][89].endswith("prompt")
    assert "subject" in columns["unlike_rated"][90]
    assert sum(map(bool, columns["unlike_rated"][70:89])) <= 3


def test_shuffled_words_get_no_prediction_though_they_are_those_of_the_rated_texts(fit):
    rng = random.Random(0)
    shuffled = [" ".join(rng.sample(words, len(words))) for words in map(str.split, STORIES[70:78])]
    rows = table_rows(70) + [["", "", "", text, "", ""] for text in shuffled]
    assert fit(rows, predicts=True).predictions["rating_basis"][70:] == ["nonsense"] * 8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:20], "has 20. Rate at least 10 more"),
        (lambda rows: [[1, *row[1:]] for row in rows], "by 1 participant"),
        (lambda rows: [[*row[:4], 3, 3] for row in rows], "constant"),
        (lambda rows: rows + rows, "Give each text one row"),
        (lambda rows: [[*row[:5], 100 * row[5]] for row in rows], "different scales"),
    ],
)
def test_a_table_that_will_not_do_is_refused_before_any_text_is_measured(
    change, message, model_runs
):
    table = Dataset.of("t.csv", COLUMNS, change(table_rows(40)), "text")
    with pytest.raises(UserError, match=message):
        finish(FitRatingModel(table, RatingFit(("Ann", "Bo"))).run(WorkerState()))
    assert not model_runs


def test_no_model_is_made_that_would_give_one_text_away(fit):
    rows = [[*row[:4], 1, ""] for row in table_rows(40)]
    rows[6][4] = 7
    with pytest.raises(UserError, match="data row 7 is so far"):
        fit(rows, ("Ann",))


def test_every_judge_gets_the_same_texts_next_and_none_twice():
    table, ratings = Dataset.of("t.csv", ["text"], [[each] for each in STORIES[:25]], "text"), {}
    ann, bo = (next_texts(table, judge, "creativity", ratings, 10) for judge in ("Ann", "Bo"))
    assert (ann == bo, [*ann] == [*bo], {*ann.values()} == {*STORIES[:10]}) == (True, False, False)
    ratings |= {Mark(code, "Ann", "creativity"): 1 for code in ann}
    more = next_texts(table, "Ann", "creativity", ratings, 99)
    assert (len(more), {*more} & {*ann}) == (15, set())
    ratings = {Mark(code, "Ann", "creativity"): 1 for code in more}
    assert next_texts(table, "Bo", "creativity", ratings, 15) == more
    ratings |= {Mark(code, "Ann", "creativity"): 1 for code in ann}
    with pytest.raises(UserError, match="Ann has rated all"):
        next_texts(table, "Ann", "creativity", ratings, 10)


@pytest.mark.usefixtures("models")
def test_sheet_command_python_and_scoring_give_one_result(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "home"))
    texts = [*STORIES[:36]]
    table = write_csv(tmp_path / "texts.csv", ["text"], [[each] for each in texts])
    sheet, model = tmp_path / "ann.csv", tmp_path / "ann.cnrating"
    cnstudio("rate", "sheet", table, "--judge=Ann", "--next=32", "--scale=creativity", "-o", sheet)
    header, *rows = csv.reader(io.StringIO(sheet.read_text("utf-8")))
    write_csv(sheet, header, [[*row[:3], liking(row[2])] for row in rows])
    assert "Read 32 ratings" in cnstudio("rate", "read", table, sheet).stderr
    result = cnstudio("rate", "fit", table, "--criterion", "creativity", "-o", model)
    assert result.stdout.splitlines()[1].startswith("model,32,0.")

    filled = api.predict_ratings(table, "creativity", tmp_path / "filled.xlsx")
    new = next(row for row in filled if row["rating_basis"] == "predicted")
    scored, unlike = api.score([new["text"], SHORT_STORY], rating_model=model)
    for key in ("predicted_rating", "predicted_rating_low", "predicted_rating_high"):
        assert scored[key] == pytest.approx(new[key], abs=0.001)
    assert " (unlike: longer, " in unlike["rating_basis"]
    with pytest.raises(UserError, match=r"end a rating model's name in \.cnrating"):
        api.fit_rating_model(table, "creativity", table)
