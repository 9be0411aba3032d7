"""Where a value stands in a distribution that is given by its quantiles."""

import numpy as np

from cnstudio.metrics import Floats

_SHARES = np.linspace(0, 1, 501)
_BLUR_IN_SDS = 0.15
_LEAST_BLUR = 1e-6  # where every reference text opens with the same prompt


def quantiles(values: Floats) -> Floats:
    """As np.quantile gives them, which is ten times slower for so many."""
    return np.interp(_SHARES * (len(values) - 1), np.arange(len(values)), np.sort(values))


def share_below(value: float, distribution: Floats) -> float:
    """The share that is strictly lower, so a value at a crowded floor gets 0."""
    above = int(np.searchsorted(distribution, value))
    if above in (0, len(distribution)):
        return float(above > 0)
    around = slice(above - 1, above + 1)
    return float(np.interp(value, distribution[around], _SHARES[around]))


def smooth_rank(value: float, distribution: Floats) -> float:
    """The share below, with each step blurred into a logistic curve: no floor and no ties."""
    blur = _BLUR_IN_SDS * np.std(distribution) or _LEAST_BLUR
    return float(np.mean(np.exp(-np.logaddexp(0, (distribution - value) / blur))))
