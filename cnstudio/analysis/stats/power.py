"""The power of a t test between two groups, which each effect of a 2 × 2 mixed design is."""

import bisect
import math

import numpy as np
from statsmodels.stats.power import FTestAnovaPower

MOST_PER_GROUP = 100_000


def power(d: float, first: int, second: int, alpha: float) -> float:
    """Two-sided; `d` is in units of the tested quantity's SD."""
    # As an F test, since statsmodels' t test gives NaN for large effects.
    f = d * math.sqrt(first * second) / (first + second)
    return float(np.nan_to_num(FTestAnovaPower().power(f, first + second, alpha), nan=1))


def size_for_power(d: float, target: float, alpha: float) -> int | None:
    """The fewest in each of two equal groups."""
    sizes = range(2, MOST_PER_GROUP + 1)
    place = bisect.bisect_left(sizes, target, key=lambda size: power(d, size, size, alpha))
    return sizes[place] if place < len(sizes) else None


def detectable(first: int, second: int, target: float, alpha: float) -> float:
    """The smallest d that reaches the target, to three decimals."""
    reaches = bisect.bisect_left(
        range(100_000), target, key=lambda d: power(d / 1000, first, second, alpha)
    )
    return reaches / 1000
