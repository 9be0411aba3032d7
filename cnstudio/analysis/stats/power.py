"""The power of a t test between two groups, which each effect of a 2 × 2 mixed design is."""

import bisect

import numpy as np
from scipy import stats

MOST_PER_GROUP = 100_000


def power(d: float, first: int, second: int, alpha: float) -> float:
    """Two-sided, as F with one degree of freedom; `d` is in units of the tested quantity's SD."""
    df, shift = first + second - 2, d**2 / (1 / first + 1 / second)
    if not shift:
        return alpha
    return float(np.nan_to_num(stats.ncf.sf(stats.f.isf(alpha, 1, df), 1, df, shift), nan=1))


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
