"""What a predictor adds to a regression."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS

from cnstudio.analysis.stats.correlation import complete, overlap, varies
from cnstudio.analysis.stats.intervals import Estimate, around
from cnstudio.metrics import Floats


class Weight(NamedTuple):
    b: Estimate
    beta: Estimate  # with every variable standardised
    p: float


class Step(NamedTuple):
    r_squared: float
    weights: list[Weight]  # without the intercept's


class Increment(NamedTuple):
    n: int
    before: Step
    after: Step
    gain: Estimate
    f: float
    df1: int
    df2: int
    p: float


def increment(outcome: Floats, base: Sequence[Floats], added: Sequence[Floats]) -> Increment | None:
    """Both steps on the same complete rows. None if the predictors cannot be told apart.

    The interval of ΔR² is Alf and Graf's (1999), as in the DSI paper's Table 1.
    """
    columns = complete(outcome, *base, *added)
    n = columns.shape[1]
    if n <= len(columns) or not all(map(varies, columns)):
        return None
    standard = stats.zscore(columns, axis=1)
    if np.linalg.matrix_rank(standard, rtol=1e-7) < len(columns):
        return None
    scales = columns[0].std() / columns[1:].std(axis=1)
    reduced, full = (
        OLS(standard[0], np.column_stack([np.ones(n), *standard[1 : 1 + count]])).fit()
        for count in (len(base), len(base) + len(added))
    )
    f, p, df1 = full.compare_f_test(reduced)
    before, after = _step(reduced, scales), _step(full, scales)
    a, b = math.sqrt(after.r_squared), math.sqrt(before.r_squared)
    variance = sum(4 * r**2 * (1 - r**2) ** 2 for r in (a, b))
    variance -= 8 * a * b * overlap(a, b, b / a) if a else 0
    gain, low, high = around(a**2 - b**2, math.sqrt(max(variance, 0) / n))
    interval = Estimate(gain, max(low, 0.0), min(high, 1.0))
    return Increment(n, before, after, interval, float(f), int(df1), int(full.df_resid), float(p))


def _step(fit: Any, scales: Floats) -> Step:
    betas = np.column_stack([fit.params, fit.conf_int()])[1:]
    weights = [
        Weight(Estimate(*map(float, beta * scale)), Estimate(*map(float, beta)), float(p))
        for beta, scale, p in zip(betas, scales, fit.pvalues[1:], strict=False)
    ]
    return Step(max(float(fit.rsquared), 0.0), weights)
