"""Every figure of a report against R's, which expected/make_expected.R wrote down."""

import numpy as np
import pytest
from scipy import stats

from cnstudio.analysis.power import plan_power
from cnstudio.analysis.requests import GroupByCondition, PowerPlan, Validation
from cnstudio.analysis.stats.anova import MixedModel
from cnstudio.analysis.stats.intervals import partial_eta_squared, standardised_difference
from tests.analysis.tables import EXPECTED, expected_rows

MEASURES = ("coherence", "surprise")
ONE = ("coherence",)
RATED = {
    "criteria": ("rater1", "rater2", "rater3"),
    "scores": ("first", "second"),
    "covariates": ("length",),
    "group": "group.number",
}
ANALYSES = {
    "two-by-two": GroupByCondition(measures=MEASURES),
    "three-by-four": GroupByCondition(measures=MEASURES, covariates=("age",)),
    "four-factors": GroupByCondition(measures=ONE, covariates=("age",), factors=("arm", "visit")),
    "one-group": GroupByCondition(between="none", measures=ONE, factors=("visit",)),
    "all-between": GroupByCondition(within="none", measures=ONE, factors=("arm",)),
    "one-prompt": Validation(**RATED),
    "four-prompts": Validation(**RATED, participant="participant", prompt="prompt.number"),
}


@pytest.mark.parametrize(
    ("name", "among_them"),
    [
        (
            "two-by-two",
            ["coherence/within/F", "surprise/groups/2/1-2/d_low", "surprise/order/order/p"],
        ),
        ("three-by-four", ["coherence/sphericity/p", "coherence/covariate1_within/p_gg"]),
        (
            "four-factors",
            ["coherence/group:arm:visit:condition/welch/df1", "coherence/visit_order/three_way/F"],
        ),
        ("one-group", ["coherence/sphericity/visit/condition/p", "coherence/visits/3/1-2/p_holm"]),
        ("all-between", ["coherence/group:arm/F", "coherence/arms/2/1-2/p_welch"]),
        (
            "one-prompt",
            ["first/auc_low", "icc/absolute_mean_low", "first/latent/independent/r_low"],
        ),
        ("four-prompts", ["second/omega", "first/latent/correlated/r_high", "first/group/2/z"]),
    ],
)
def test_every_statistic_agrees_with_r_to_four_decimals(run, name, among_them):
    ours = run(EXPECTED / f"{name}.csv", ANALYSES[name]).statistics
    in_r = {row["statistic"]: float(row["value"]) for row in expected_rows(f"{name}-in-r")}
    assert set(among_them) <= set(ours)
    for statistic, value in ours.items():
        allowed = 0.02 if statistic.endswith("permutation_p") else 0.00005  # R draws others
        assert value == pytest.approx(in_r[statistic], abs=allowed), statistic


def test_power_agrees_with_r():
    ours = {row[0]: row[2:4] for row in plan_power(PowerPlan(correlation=0.3)).main.rows}
    for row in expected_rows("power-in-r"):
        assert ours[row["effect"]] == pytest.approx([float(row["power"]), int(row["needed"])])


@pytest.mark.parametrize("df", [1, 2, 38, 100_000])
@pytest.mark.parametrize("t", [0, 8, -150, 999, -5000])
def test_an_effect_of_any_size_has_an_interval(t, df):
    d, eta = standardised_difference(t, df, 1), partial_eta_squared(t**2, 1, df)
    assert d.low < t < d.high
    assert 0 <= eta.low <= eta.high < 1


def mixed(values, groups):
    return MixedModel(values, {"g": groups}, {"c": values.shape[1]}, {}, groups)


def simulated_p(means, effect, draws, correlation=0.5):
    """For groups of 17 and 23."""
    random, groups = np.random.default_rng(7), np.repeat([0, 1], [17, 23])
    noise = random.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], (draws, 40))
    models = (mixed(np.array(means)[groups] + each, groups) for each in noise)
    return np.array([model.test(effect)[-1] for model in models])


def test_one_in_twenty_interactions_is_significant_where_there_is_none():
    p = simulated_p([[1.5, 1], [0.5, 0]], ("g", "c"), 2000)  # with both main effects
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.012)
    assert stats.kstest(p, "uniform").pvalue > 0.01


@pytest.mark.parametrize(("row", "effect"), [(0, ("g",)), (1, ("c",)), (2, ("g", "c"))])
def test_planned_power_is_what_simulation_gives(row, effect):
    plan = PowerPlan(supported=0.8, unsupported=0.2, condition=0.3, sizes=(17, 23))
    found = np.mean(simulated_p([[0.8, 0.2], [0, 0]], effect, 600) < 0.05)
    assert plan_power(plan).main.rows[row][2] == pytest.approx(found, abs=0.05)


def test_the_permutation_test_is_the_exact_one_on_values_at_a_floor():
    changes = np.array([0, 0, 0.4, 0.9, 0.2, 0, 0, 0, 0, 0.1, 0])
    groups = np.repeat([0, 1], [5, 6])
    model = mixed(np.column_stack([changes, 0 * changes]), groups)
    exact = stats.permutation_test(
        (changes[:5], changes[5:]),
        lambda a, b: abs(a.mean() - b.mean()),
        alternative="greater",
        n_resamples=np.inf,
    )
    assert model.permutation_p(("g", "c")) == pytest.approx(exact.pvalue, abs=0.01)


def test_with_one_degree_of_freedom_the_welch_test_is_welchs():
    groups = np.repeat([0, 1], [7, 19])
    values = np.random.default_rng(2).normal(size=(26, 2)) * (3 - 2 * groups[:, None])
    model, changes = mixed(values, groups), values[:, 0] - values[:, 1]
    expected = stats.ttest_ind(changes[:7], changes[7:], equal_var=False)
    assert model.welch(("g", "c")) == pytest.approx(
        (expected.statistic**2, 1, expected.df, expected.pvalue)
    )
    own = model.contrast({"g": np.array([1.0, 0]), "c": np.array([1.0, -1])})
    assert own.welch_p == pytest.approx(stats.ttest_1samp(changes[:7], 0).pvalue)


def test_unequal_spreads_give_no_more_false_verdicts():
    """The smaller group has twice the SD. A benchmark has more cases, and more draws."""
    random, groups = np.random.default_rng(7), np.repeat([0, 1], [17, 23])
    noise = random.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], (2000, 40))
    models = [mixed(each * (2 - groups[:, None]), groups) for each in noise]
    alarms = [each for each in models if each.test(("g", "c"))[-1] < 0.05]
    assert len(alarms) / len(models) > 0.065
    assert sum(each.effect(("g", "c")).is_significant for each in alarms) / len(models) <= 0.055
