"""Divergent Semantic Integration (Johnson et al., 2023): mean cosine distance over all pairs."""

import numpy as np

from cnstudio.metrics import Floats, unit_rows


def tally(vectors: Floats) -> Floats:
    """The sum of the unit vectors, followed by their count. Tallies of sentences add up."""
    return np.append(unit_rows(vectors.astype(np.float64)).sum(axis=0), len(vectors))


def mean_pairwise_distance(total: Floats) -> float | None:
    """1 - (|Σu|² - M) / (M(M - 1)) from a tally of M vectors; None where there is no pair."""
    vector_sum, count = total[:-1], total[-1]
    if count < 2:
        return None
    return float(1 - (vector_sum @ vector_sum - count) / (count * (count - 1)))
