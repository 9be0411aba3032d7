"""How well raters agree: Shrout and Fleiss's (1979) intraclass correlations."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.stats.intervals import ALPHA, Estimate
from cnstudio.metrics import Floats

FEWEST_TEXTS = 3


class Agreement(NamedTuple):
    texts: int
    raters: int
    absolute_single: Estimate  # ICC(2,1)
    absolute_mean: Estimate  # ICC(2,k)
    consistent_single: Estimate  # ICC(3,1)
    consistent_mean: Estimate  # ICC(3,k), which is Cronbach's α


def agreement(ratings: Floats) -> Agreement | None:
    """From the texts (rows) that every rater rated. None if they are too few, or all alike."""
    ratings = ratings[~np.isnan(ratings).any(axis=1)]
    n, k = ratings.shape
    if n < FEWEST_TEXTS or k < 2 or not varies(ratings.mean(axis=1)):
        return None
    texts, raters = ratings.mean(axis=1, keepdims=True), ratings.mean(axis=0, keepdims=True)
    df = (n - 1) * (k - 1)
    of_texts, of_raters = k * texts.var(ddof=1), n * raters.var(ddof=1)
    # With perfect agreement the formulas divide 0 by 0, where their limit is 1.
    error = max(np.sum((ratings - texts - raters + ratings.mean()) ** 2) / df, 1e-12 * of_texts)
    tail = ALPHA / 2

    ratios = np.array([1, 1 / stats.f.isf(tail, n - 1, df), stats.f.isf(tail, df, n - 1)])
    consistent = (ratios * of_texts - error) / (ratios * of_texts + (k - 1) * error)

    icc = (of_texts - error) / (of_texts + (k - 1) * error + k * (of_raters - error) / n)
    a, b = k * icc * of_raters, (n * (1 + (k - 1) * icc) - k * icc) * error
    mixed_df = df * (a + b) ** 2 / ((n - 1) * a**2 + b**2)  # Satterthwaite's
    ratios[1:] = 1 / stats.f.isf(tail, n - 1, mixed_df), stats.f.isf(tail, mixed_df, n - 1)
    shared = ratios * of_texts
    absolute = n * (shared - error) / (k * of_raters + (k * n - k - n) * error + n * shared)

    def stepped_up(single: Floats) -> Floats:
        """Undefined where raters disagree so much that their mean would have no variance."""
        total = 1 + (k - 1) * single
        return np.asarray(k * single / np.where(total > 0, total, np.nan))

    forms = (absolute, stepped_up(absolute), consistent, stepped_up(consistent))
    return Agreement(n, k, *(Estimate(*map(float, each)) for each in forms))
