"""A lab's own rating model, on simulated measurements."""

import json

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.inference.installed import default_identities
from cnstudio.metrics import unit_rows
from cnstudio.progress import finish
from cnstudio.scoring.predicted_rating.figures import correlation
from cnstudio.scoring.predicted_rating.file import model_bytes, read_model
from cnstudio.scoring.predicted_rating.lab_fitting import Fit, Rated
from cnstudio.scoring.predicted_rating.lab_testing import cross_validate, hold_out_prompts
from cnstudio.scoring.predicted_rating.profile import Profiles
from cnstudio.scoring.predicted_rating.ridge import Ridge
from cnstudio.scoring.scores import Unrated


def simulated(count, seed=0, noise=0.4, sizes=(24, 12)):
    """The raters reward length, one direction of style, and an unusual subject."""
    rng = np.random.default_rng(seed)
    words = rng.integers(20, 100, count).astype(float)
    terms = np.column_stack([rng.normal(0.8, 0.02, count), *[np.log(words)] * 2, np.ones(count)])
    style, subject = (rng.normal(size=(count, size)).astype(np.float32) for size in sizes)
    ratings = np.log(words) + 0.7 * style[:, 0] + abs(subject[:, 0]) + rng.normal(0, noise, count)
    return Rated(Profiles(words, terms, (style, subject)), ratings, np.arange(count))


def test_it_learns_what_the_raters_reward_and_its_interval_holds_for_new_texts():
    model, (texts, ratings, _) = Fit(simulated(600)).model(), simulated(2000, seed=1)
    predicted, low, high = model.predict(texts).T
    assert correlation(predicted, ratings) > 0.9  # the noise allows .93, and straight lines .75
    assert np.mean((low <= ratings) & (ratings <= high)) == pytest.approx(0.95, abs=0.025)
    assert np.mean([bool(each) for each in model.differences(texts)]) < 0.05


def test_the_shortcuts_give_what_fitting_again_would():
    rng = np.random.default_rng(0)
    rows, new, values = rng.normal(size=(40, 60)), rng.normal(size=(5, 60)), rng.normal(size=40)
    ridge = Ridge([rows], values, [1])
    scaled, scaled_new = ridge._scaled([rows]), ridge._scaled([new])

    def refitted(kept, wanted):
        known = scaled[kept]
        covariance = known @ known.T + 1 + np.eye(len(known))
        duals = np.linalg.solve(covariance, values[kept] - values.mean())
        return values.mean() + (wanted @ known.T + 1) @ duals

    intercept, (weights,) = ridge.formula()
    assert intercept + new @ weights == pytest.approx(refitted(slice(40), scaled_new), abs=1e-5)
    assert ridge.from_first_rows([new], [15])[0] == pytest.approx(
        refitted(slice(15), scaled_new), abs=1e-5
    )
    groups = np.array([0, 1, 0, 0, *range(2, 38)])
    for own in (groups == 0, groups == 1):
        expected = values[own] - refitted(~own, scaled[own])
        assert ridge.held_out_errors(groups)[own] == pytest.approx(expected, abs=1e-5)


def test_an_authors_ratings_never_reach_the_predictions_for_their_own_texts(monkeypatch):
    monkeypatch.setattr("cnstudio.scoring.predicted_rating.lab_testing._MOST_REPEATS", 2)
    rated = simulated(60)._replace(authors=np.arange(60) // 3)
    changed = rated._replace(ratings=np.r_[9, 9, 9, rated.ratings[3:]])
    before, after = (finish(cross_validate(each)).predictions for each in (rated, changed))
    assert np.array_equal(before[:, :3], after[:, :3])
    assert not np.allclose(before[:, 3:], after[:, 3:])
    prompts = np.array(["a"] * 3 + ["b"] * 57)
    before, after = (finish(hold_out_prompts(each, prompts, 30)) for each in (rated, changed))
    assert np.array_equal(before.predictions[:3], after.predictions[:3])
    assert np.isnan(before.predictions[3:]).all()  # three texts are too few to learn from


def test_agreement_grows_with_the_ratings_and_random_ratings_give_none():
    rated = simulated(100)
    tested = finish(cross_validate(rated))
    assert [*tested.growth] == [22, 32, 45, 64, 90]
    assert tested.last_gain == pytest.approx(tested.growth[90] - tested.growth[45])
    assert tested.last_gain > 0.05
    shuffled = rated._replace(ratings=np.random.default_rng(0).permutation(rated.ratings))
    assert finish(cross_validate(shuffled)).growth[90] < 0.2


def test_texts_unlike_the_rated_ones_are_marked_and_far_longer_ones_refused():
    model, texts = Fit(simulated(200)).model(), simulated(4, seed=1).texts
    texts.words[1], texts.vectors[0][2], texts.vectors[1][3], texts.words[3] = 150, 3, 3, 10
    assert model.differences(texts) == ["", "longer", "style", "shorter, subject"]
    assert [*map(model.refusal, (5, 150, 400))] == [Unrated.TOO_SHORT, None, Unrated.TOO_LONG]


@pytest.mark.parametrize("count", [30, 100])
def test_the_file_gives_away_no_texts_vector(count):
    rated = simulated(count, sizes=(1024, 384))
    content = json.loads(model_bytes(Fit(rated).model()))
    for vectors, stored in zip(rated.texts.vectors, content["vectors"].values(), strict=True):
        # With these three lists of numbers one can come no nearer to a text than their span.
        span = np.linalg.qr(np.array([stored[key] for key in ("mean", "signed", "unsigned")]).T)[0]
        assert np.linalg.norm(unit_rows(vectors) @ span, axis=1).max() < 0.6
    assert len(json.dumps(content)) < 100_000  # whatever the number of texts


def test_one_wild_rating_is_found():
    rated = simulated(40, sizes=(1024, 384))
    assert Fit(rated).weightiest()[1] < 0.3
    rated.ratings[7] = 40
    assert Fit(rated).weightiest() == (7, pytest.approx(0.9, abs=0.1))


@pytest.fixture
def saved(tmp_path):
    model = Fit(simulated(60)).model("sixty texts", default_identities())
    (file := tmp_path / "ours é.cnrating").write_bytes(model_bytes(model))
    return model, file


def test_a_saved_model_predicts_as_it_did(saved):
    (model, file), texts = saved, simulated(20, seed=1).texts
    assert json.loads(file.read_bytes())["format"] == 2
    assert np.array_equal(read_model(file).predict(texts), model.predict(texts))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "newer CN Studio"),
        ({"format": 1}, "damaged"),
        ({"terms": {"dsi": 1}}, "damaged"),
        ({"margin": float("nan")}, "damaged"),
        ({"models": {}}, "damaged"),
        ({"vectors": {}}, "damaged"),
        ({"method": "text 0, guard 4"}, "Fit it again"),
    ],
)
def test_an_unusable_model_is_refused_with_its_cause(saved, change, message):
    _, file = saved
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change))
    with pytest.raises(UserError, match=message):
        read_model(file)
