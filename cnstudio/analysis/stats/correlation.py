"""Correlations, the differences between them, and the area under the ROC curve."""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from cnstudio.analysis.stats.intervals import UNKNOWN, Z_95, Estimate, around
from cnstudio.metrics import Floats

FEWEST_PAIRS = 4
_RESAMPLES = 2000
_NEARLY_ONE = 1 - 1e-12


class Correlation(NamedTuple):
    r: Estimate
    n: int
    p: float


class Difference(NamedTuple):
    difference: Estimate
    z: float
    p: float


_NO_DIFFERENCE = Difference(UNKNOWN, math.nan, math.nan)


def complete(*columns: Floats) -> Floats:
    """The columns, without any row in which one of them is missing."""
    stacked = np.array(columns)
    return np.asarray(stacked[:, ~np.isnan(stacked).any(axis=0)])


def varies(column: Floats) -> bool:
    known = column[~np.isnan(column)]
    return len(known) > 1 and bool(np.ptp(known) > 1e-12 * np.abs(known).max())


def fisher_interval(r: float, n: int, *, ranks: bool = False) -> Estimate:
    """For ranks, with Bonett and Wright's (2000) standard error."""
    margin = Z_95 * math.sqrt((1 + r**2 / 2 if ranks else 1) / (n - 3))
    return Estimate(r, math.tanh(_fisher(r) - margin), math.tanh(_fisher(r) + margin))


def correlate(x: Floats, y: Floats, *, ranks: bool = False) -> Correlation:
    """Pearson's r or Spearman's ρ, on the rows that have both."""
    x, y = complete(x, y)
    if len(x) < FEWEST_PAIRS or not (varies(x) and varies(y)):
        return Correlation(UNKNOWN, len(x), math.nan)
    result = stats.spearmanr(x, y) if ranks else stats.pearsonr(x, y)
    r = fisher_interval(float(result.statistic), len(x), ranks=ranks)
    return Correlation(r, len(x), float(result.pvalue))


def overlap(jk: float, jh: float, kh: float) -> float:
    """n times the covariance of two correlations that share the variable j."""
    return kh * (1 - jk**2 - jh**2) - jk * jh * (1 - jk**2 - jh**2 - kh**2) / 2


def steiger(criterion: Floats, first: Floats, second: Floats, *, ranks: bool = False) -> Difference:
    """Which correlates more with the criterion: Steiger's (1980) z and Zou's (2007) interval."""
    j, k, h = complete(criterion, first, second)
    jk, jh, kh = (correlate(*pair, ranks=ranks).r for pair in ((j, k), (j, h), (k, h)))
    if not all(abs(each.value) < _NEARLY_ONE for each in (jk, jh, kh)):
        return _NO_DIFFERENCE

    def dependence(a: float, b: float) -> float:
        return overlap(a, b, kh.value) / ((1 - a**2) * (1 - b**2))

    mean = (jk.value + jh.value) / 2
    variance = (2 - 2 * dependence(mean, mean)) / (len(j) - 3)
    if not variance > 0:
        return _NO_DIFFERENCE
    return _difference(jk, jh, variance, dependence(jk.value, jh.value))


def resampled_rank_difference(criterion: Floats, first: Floats, second: Floats) -> Estimate:
    """Δρ with a percentile bootstrap interval, which unlike Steiger's test allows for many ties."""

    def difference(*columns: Floats, axis: int = -1) -> Floats:
        j, k, h = (stats.zscore(stats.rankdata(each, axis=axis), axis=axis) for each in columns)
        return np.asarray(np.mean(j * (np.nan_to_num(k) - np.nan_to_num(h)), axis=axis))

    columns = tuple(complete(criterion, first, second))
    # A resample may be all ties, and its ρ is then 0.
    with warnings.catch_warnings(action="ignore"):
        found = stats.bootstrap(
            columns,
            difference,
            n_resamples=_RESAMPLES,
            batch=50,
            paired=True,
            method="percentile",
            rng=0,
        )
    return Estimate(float(difference(*columns)), *map(float, found.confidence_interval))


def compare_independent(first: Correlation, second: Correlation) -> Difference:
    """Two samples' correlations: Fisher's z and Zou's interval."""
    if math.isnan(first.r.value + second.r.value):
        return _NO_DIFFERENCE
    return _difference(first.r, second.r, 1 / (first.n - 3) + 1 / (second.n - 3), 0)


def area_under_curve(scores: Floats, is_top: NDArray[np.bool_]) -> Estimate:
    """The chance that a top text outscores a bottom one, with DeLong's (1988) interval."""
    known = ~np.isnan(scores)
    scores, is_top = scores[known], is_top[known]
    if min(is_top.sum(), (~is_top).sum()) < 2:
        return UNKNOWN
    ranks = stats.rankdata(scores)
    top, bottom = (
        (ranks[side] - stats.rankdata(scores[side])) / (~side).sum() for side in (is_top, ~is_top)
    )
    error = math.sqrt(top.var(ddof=1) / len(top) + bottom.var(ddof=1) / len(bottom))
    area, low, high = around(float(top.mean()), error)
    return Estimate(area, max(low, 0.0), min(high, 1.0))


def holm(p_values: Sequence[float]) -> list[float]:
    """Tests that could not be made do not count towards the family."""
    adjusted = np.array(p_values, float)
    # Not statsmodels' own, which runs the garbage collector each time and takes 0.1 s.
    rising = np.argsort(adjusted)[: np.sum(~np.isnan(adjusted))]
    scaled = adjusted[rising] * np.arange(len(rising), 0, -1)
    adjusted[rising] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [*map(float, adjusted)]


def _fisher(r: float) -> float:
    return math.atanh(min(max(r, -_NEARLY_ONE), _NEARLY_ONE))


def _difference(a: Estimate, b: Estimate, variance: float, dependence: float) -> Difference:
    def margin(x: float, y: float) -> float:
        return math.sqrt(max(x**2 + y**2 - 2 * dependence * x * y, 0))

    gap, z = a.value - b.value, (_fisher(a.value) - _fisher(b.value)) / math.sqrt(variance)
    low = gap - margin(a.value - a.low, b.high - b.value)
    high = gap + margin(a.high - a.value, b.value - b.low)
    return Difference(Estimate(gap, low, high), z, float(2 * stats.norm.sf(abs(z))))
