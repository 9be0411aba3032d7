import json
import random
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import Role
from cnstudio.metrics import unit_rows
from cnstudio.progress import finish
from cnstudio.reference.file import corpus_path, open_corpus
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.guard.reading import Reading, Tally
from cnstudio.scoring.predicted_rating.answers import Answers, shared_cues
from cnstudio.scoring.predicted_rating.examples import measure_example
from cnstudio.scoring.predicted_rating.features import Features
from cnstudio.scoring.predicted_rating.figures import (
    agreement,
    correlation,
    correlation_beyond_length,
)
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, model_bytes, read_model
from cnstudio.scoring.predicted_rating.story_fitting import Example, Fitter, predict_all
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Unrated
from tests.support import SHORT_STORY, STORY, data_rows, random_words

DULL = "I wrote a letter to my friend. I put a stamp on it. I went to the post office to send it."
LIVELY = (
    "The stamp had been licked by three kings and was not about to travel second class. It peeled "
    "itself off the tax letter, crawled across the desk and bit the clerk. "
    "They had to send a bishop."
)


def simulated(count, noise, seed=0):
    """Ratings that follow a known formula, in DSI and in the logarithm of bounded surprisal."""
    rng = np.random.default_rng(seed)
    examples = []
    for number in range(count):
        dsi, earned = rng.normal(0.8, 0.02), rng.uniform(80, 400)
        reading = Reading(30, 4, 0, 1, Tally(0, 0, earned))
        rating = 20 * dsi + np.log1p(earned) - 18 + rng.normal(0, noise)
        features = Features("She sent it.", int(earned / 4), dsi, reading)
        examples.append(Example(features, unit_rows(rng.normal(size=16)), rating, str(number)))
    return examples


def test_a_fit_finds_the_formula_and_its_interval_holds_for_new_texts():
    model, unseen = Fitter("", {}).fit(simulated(400, 0.3)), simulated(1000, 0.3, seed=1)
    assert [*model.among_answers.weights.values()] == pytest.approx([20, 1, 0], rel=0.1, abs=0.04)
    _, low, high = predict_all(model, unseen).T
    ratings = np.array([each.rating for each in unseen])
    assert np.mean((low <= ratings) & (ratings <= high)) == pytest.approx(0.95, abs=0.025)


def test_an_authors_ratings_never_reach_the_predictions_for_their_own_texts():
    examples = [each._replace(author=str(n // 3)) for n, each in enumerate(simulated(60, 0.3))]
    changed = [each._replace(rating=9) for each in examples[:3]] + examples[3:]
    before, after = (finish(Fitter("", {}).cross_validate(each)) for each in (examples, changed))
    assert np.array_equal(before[:, :3], after[:, :3])
    assert not np.allclose(before[:, 3:], after[:, 3:])
    ratings = np.array([each.rating for each in examples])
    words = np.array([each.features.words for each in examples])
    assert agreement(before, ratings, words).error == pytest.approx(0.3, abs=0.06)


def test_length_is_partialled_out():
    rng = np.random.default_rng(0)
    words = rng.uniform(20, 100, 500)
    first, second = np.log(words) + rng.normal(0, 0.1, (2, 500))
    assert correlation(first, second) > 0.9
    assert correlation_beyond_length(first, second, words) == pytest.approx(0, abs=0.1)


def test_a_lively_story_is_rated_above_a_dull_one_within_intervals(score):
    dull, lively = score(DULL), score(LIVELY)
    assert 1 <= dull.predicted_rating < 2 < 3.5 < lively.predicted_rating <= 5
    assert dull.predicted_rating_high < lively.predicted_rating
    assert 1.5 < lively.predicted_rating - lively.predicted_rating_low < 2  # for other raters too
    assert lively.rating_basis.endswith(" among stamp-letter-send")
    assert " among " not in score(SHORT_STORY).rating_basis


def test_typos_do_not_raise_a_rating_much(score):
    typed = (
        LIVELY.replace("second", "secnod").replace("itself", "itslef").replace("across", "acorss")
    )
    sloppy = score(typed)
    assert sloppy.perplexity > 1.2 * score(LIVELY).perplexity
    assert sloppy.predicted_rating < score(LIVELY).predicted_rating + 0.3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("She opened the door and saw that the sea had gone.", Unrated.TOO_SHORT),
        (STORY, Unrated.TOO_LONG),
        (
            "Fry the onions until soft, add the tomatoes, and simmer for ten more minutes.",
            Unrated.NO_STORY,
        ),
        (f"{DULL} {random_words(8, random.Random(0))}", Unrated.NONSENSE),
    ],
    ids=lambda each: each[:12],
)
def test_outside_what_it_was_fitted_for_it_gives_none(score, text, reason):
    scores = score(text)
    assert scores.dsi is not None
    assert (scores.predicted_rating, scores.predicted_rating_low) == (None, None)
    assert scores.rating_basis == reason


def test_the_shipped_model_is_what_scoring_gives_today(score, measurer):
    """Fails if the guard changes and the model is not fitted again."""
    model = read_model(STARTER_RATING)
    for place, row in list(enumerate(data_rows("dsi-study1.csv")))[::90]:
        features, vector = finish(measure_example(measurer, row["Story"]))
        assert vector @ model.answers.vectors[place] == pytest.approx(1, abs=0.001)
        expected = predict_all(model, [Example(features, vector, 0, "")])[0, 0]
        assert score(row["Story"]).predicted_rating == pytest.approx(expected, abs=0.001)
    assert not any(
        row["Story"][:30] in STARTER_RATING.read_text() for row in data_rows("dsi-study1.csv")
    )


def test_a_named_corpus_counts_as_answers_only_if_its_texts_share_cue_words(
    own_home, corpus, models
):
    assert shared_cues([DULL, LIVELY, "Stamps, letters: he was sending them all."]) == (
        "letter",
        "send",
        "stamp",
    )
    tales = ReferenceCorpus(corpus_path("tales"))
    assert Answers.of_corpus(corpus) is Answers.of_corpus(tales) is None
    with closing(open_corpus(tales.path, read_only=False)) as database, database.atomic():
        database.execute("UPDATE documents SET text = text || ' The gulls took the ferry.'")
    answers = ReferenceCorpus(tales.path)
    scorer = Scorer(models, answers, Cache())
    assert finish(scorer.steps(SHORT_STORY)).rating_basis.endswith(f" among {answers.identity}")
    assert finish(scorer.steps(DULL)).rating_basis.endswith(" among stamp-letter-send")


def test_a_model_is_not_used_with_other_models_measurements(models, corpus):
    model = read_model(STARTER_RATING)
    other = replace(model, models={**model.models, Role.ENCODER: "other"})
    with pytest.raises(UserError, match="fitted with other models"):
        Scorer(models, corpus, Cache()).rating_with(other)


def test_a_saved_model_predicts_as_it_did_however_an_editor_saves_it(tmp_path, models):
    examples, file = simulated(60, 0.3), tmp_path / "ours é.cnrating"
    model = Fitter("sixty texts", models.identities).fit(examples)
    file.write_bytes(model_bytes(model))
    saved = read_model(file)
    assert predict_all(saved, examples) == pytest.approx(predict_all(model, examples), abs=0.001)
    file.write_text(file.read_text("utf-8"), "utf-16", newline="\r\n")
    assert read_model(file).name == saved.name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "newer CN Studio"),
        ({"format": 2}, "damaged"),
        ({"method": "text 1, guard 1"}, "Fit it again"),
        ({"scale": [1, float("nan")]}, "damaged"),
        ({"alone": {"intercept": "1"}}, "damaged"),
        ({"answers": {"name": "", "cues": [], "vectors": ["AAAA"]}}, "damaged"),
        ({"answers": None}, "damaged"),
    ],
)
def test_an_unusable_model_is_refused_with_its_cause(tmp_path, change, message):
    file = tmp_path / "bad.cnrating"
    file.write_text(json.dumps(json.loads(STARTER_RATING.read_bytes()) | change))
    with pytest.raises(UserError, match=message):
        read_model(file)
