import itertools
import math

import numpy as np
import pytest

from cnstudio.metrics import cn, dsi, ranks, unit_rows
from cnstudio.metrics.sense import prose_probabilities


@pytest.mark.parametrize(
    ("perplexity", "p", "a", "r", "published"),
    [
        (22.4, 0.82, 0.89, 0.18, (0.034, 0.453, 0.312, 0.011)),
        (134.6, 0.21, 0.15, 0.72, (0.935, 0.014, 0.014, 0.013)),
        (87.3, 0.61, 0.68, 0.74, (0.555, 0.432, 0.302, 0.168)),
    ],
    ids=["conventional", "noise", "creative"],
)
def test_table_2_of_the_cn_paper(perplexity, p, a, r, published):
    s, delta = cn.surprise(perplexity, 18.2, 142.7), cn.coherence(p, a, r)
    computed = (s, delta, cn.squash(delta), cn.coherent_novelty(s, delta))
    assert tuple(round(value, 3) for value in computed) == published


def test_surprise_is_clipped():
    assert (cn.surprise(5, 18.2, 142.7), cn.surprise(500, 18.2, 142.7)) == (0, 1)


def test_operators_on_known_geometry():
    axes, diagonal = np.eye(3), unit_rows(np.array([1.0, 1.0, 0.0]))
    assert cn.retention(diagonal, axes) == pytest.approx(math.sqrt(2) / 3)
    assert cn.alignment(diagonal, axes) == pytest.approx(math.sqrt(0.5))
    assert cn.generativity(axes[[0, 0, 1]]) == pytest.approx(2 / 3)


def test_negative_cosines_stay_within_bounds():
    axes = np.eye(2)
    assert cn.retention(-axes[0], axes) == cn.alignment(-np.ones(2), axes) == 0
    assert cn.generativity(np.array([axes[0], -axes[0]])) == 1


def test_dsi_from_tallies_equals_the_loop_over_pairs():
    vectors = np.random.default_rng(0).normal(1, 1, (30, 16))
    pairs = [1 - a @ b for a, b in itertools.combinations(unit_rows(vectors), 2)]
    total = dsi.tally(vectors[:7]) + dsi.tally(vectors[7:])
    assert dsi.mean_pairwise_distance(total) == pytest.approx(np.mean(pairs), abs=1e-12)
    assert dsi.mean_pairwise_distance(dsi.tally(vectors[:1])) is None


def test_smooth_rank_has_no_floor_and_no_ties():
    distribution = ranks.quantiles(np.random.default_rng(0).normal(3.5, 0.4, 1000))
    values = [ranks.smooth_rank(value, distribution) for value in np.linspace(0, 6, 200)]
    assert 0 < values[0] < values[-1] < 1
    assert all(low < high for low, high in itertools.pairwise(values))
    assert ranks.smooth_rank(3.5, distribution) == pytest.approx(0.5, abs=0.03)


def test_share_below_gives_a_crowded_floor_no_credit():
    distribution = ranks.quantiles(np.concatenate([np.zeros(600), np.linspace(0.01, 1, 400)]))
    shares = [ranks.share_below(value, distribution) for value in (0, 0.505, 2)]
    assert shares == pytest.approx([0, 0.8, 1], abs=0.005)


def test_prose_probabilities_equal_the_sum_over_all_paths():
    rng = np.random.default_rng(0)
    evidence, switches = rng.normal(0, 2, 6), rng.uniform(0.01, 0.3, 6)
    paths = np.array(list(itertools.product([0, 1], repeat=6)))
    steps = np.where(paths[:, 1:] != paths[:, :-1], switches[1:], 1 - switches[1:])
    weights = np.where(paths[:, 0], 0.8, 0.2) * steps.prod(axis=1) * np.exp(paths @ evidence)
    expected = weights @ paths / weights.sum()
    assert prose_probabilities(evidence, switches, 0.8) == pytest.approx(expected)
