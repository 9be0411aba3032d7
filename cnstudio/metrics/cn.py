"""Coherent Novelty: equations 2-7 of Thorarinson and Hensgen (2026). Vectors have unit length."""

from typing import SupportsFloat

import numpy as np

from cnstudio.metrics import Floats

NEIGHBOURS = 10
EPSILON = 1e-6


def _bounded(value: SupportsFloat) -> float:
    # The paper assumes 0 to 1 throughout, but cosines can be negative.
    return min(max(float(value), 0.0), 1.0)


def perplexity(total_surprisal: float, tokens: float) -> float:
    """PP, from the sum of the tokens' negative log-probabilities."""
    return float(np.exp(total_surprisal / tokens))


def surprise(text_perplexity: float, base: float, ceiling: float) -> float:
    """S (eq. 2): perplexity scaled from the corpus mean (0) to its 99th percentile (1)."""
    return _bounded((text_perplexity - base) / (ceiling - base))


def retention(vector: Floats, neighbours: Floats) -> float:
    """P (eq. 3): the mean cosine to the nearest reference texts."""
    return _bounded(np.mean(neighbours @ vector))


def alignment(vector: Floats, anchors: Floats) -> float:
    """A (eq. 4): the cosine to the nearest anchor."""
    return _bounded(np.max(anchors @ vector))


def generativity(neighbours: Floats) -> float:
    """R (eq. 5): the mean cosine distance among the nearest reference texts."""
    cosines = neighbours @ neighbours.T
    return _bounded(1 - np.mean(cosines[np.triu_indices(len(neighbours), k=1)]))


def coherence(p: float, a: float, r: float) -> float:
    """Δ (eq. 6)."""
    return p * a * r / ((1 - a) + (1 - p) + EPSILON)


def squash(delta: float) -> float:
    """σ (eq. 7)."""
    return delta / (delta + 1)


def coherent_novelty(s: float, delta: float) -> float:
    """CN (eq. 7)."""
    return s * squash(delta)
