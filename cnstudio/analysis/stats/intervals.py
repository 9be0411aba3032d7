"""95% intervals, including those for effect sizes, which come from noncentral distributions."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

ALPHA = 0.05
Z_95 = float(stats.norm.isf(ALPHA / 2))
_TAILS = (1 - ALPHA / 2, ALPHA / 2)
# Beyond it the noncentral distributions are slow to compute, and no longer needed.
_HUGE_F = 1e6


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def around(value: float, error: float, df: float = math.inf) -> Estimate:
    margin = float(stats.t.isf(ALPHA / 2, df)) * error
    return Estimate(value, value - margin, value + margin)


def partial_eta_squared(f: float, df1: float, df2: float) -> Estimate:
    """With Smithson's (2001) interval, as MBESS's ci.pvaf gives it.

    statsmodels' `confint_noncentrality` is off in the fourth decimal, and stops at 10,000.
    """
    share = f * df1 / (f * df1 + df2)
    if f > _HUGE_F:
        limits = (f * df1 * stats.chi2.isf(tail, df2) / df2 for tail in _TAILS)
        return Estimate(share, *(float(each / (each + df1 + df2 + 1)) for each in limits))

    def limit(tail: float) -> float:
        if stats.f.cdf(f, df1, df2) <= tail:
            return 0.0
        shift = _falling_root(lambda x: float(special.ncfdtr(df1, df2, x, f)) - tail, 1e-9, f * df1)
        return shift / (shift + df1 + df2 + 1)

    return Estimate(share, *map(limit, _TAILS))


def standardised_difference(t: float, df: float, scale: float) -> Estimate:
    """Cohen's d, which is t times `scale`."""

    def limit(tail: float) -> float:
        if t**2 > _HUGE_F:  # all that is uncertain is the standard deviation
            return t * scale * math.sqrt(stats.chi2.isf(tail if t > 0 else 1 - tail, df) / df)
        reach = 3 * math.sqrt(1 + t**2 / (2 * df))

        def excess(shift: float) -> float:  # far out in a tail, scipy gives NaN
            return float(np.nan_to_num(special.nctdtr(df, shift, t), nan=shift < t)) - tail

        return float(optimize.brentq(excess, t - reach, t + reach)) * scale

    return Estimate(t * scale, *map(limit, _TAILS))


def _falling_root(function: Callable[[float], float], low: float, start: float) -> float:
    high = start + 1
    while function(high) > 0:
        high *= 2
    return float(optimize.brentq(function, low, high))
