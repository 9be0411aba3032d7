"""How well predictions agree with raters."""

from typing import NamedTuple

import numpy as np

from cnstudio.metrics import Floats


class Agreement(NamedTuple):
    r: float
    r_beyond_length: float
    error: float  # the root of the mean square
    coverage: float  # the share of ratings that lie within their prediction interval


def agreement(predictions: Floats, ratings: Floats, words: Floats) -> Agreement:
    """`predictions` holds a rating and its limits for each repeat and text. Gives the means."""
    figures = [
        (
            correlation(value, ratings),
            correlation_beyond_length(value, ratings, words),
            np.sqrt(np.mean((value - ratings) ** 2)),
            np.mean((low <= ratings) & (ratings <= high)),
        )
        for value, low, high in predictions.transpose(0, 2, 1)
    ]
    return Agreement(*map(float, np.mean(figures, axis=0)))


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's r, or NaN if either is constant."""
    if min(np.ptp(first), np.ptp(second)) < 1e-9:
        return float("nan")
    return float(np.corrcoef(first, second)[0, 1])


def correlation_beyond_length(first: Floats, second: Floats, words: Floats) -> float:
    """Once word count and its logarithm are taken out of both."""
    length = np.column_stack([np.ones(len(words)), words, np.log(words)])
    both = np.column_stack([first, second])
    return correlation(*(both - length @ np.linalg.lstsq(length, both)[0]).T)
