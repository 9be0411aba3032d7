"""Telling prose from word salad, word by word."""

import math

import numpy as np

from cnstudio.metrics import Floats


def prose_probabilities(evidence: Floats, switches: Floats, prior: float) -> Floats:
    """For each word, the probability that it belongs to prose, in a two-state hidden Markov model.

    `evidence` holds each word's log-likelihood ratio of prose to salad, and `switches` the chance
    that the state changes just before that word. One word says little, so each borrows from its
    neighbours on both sides.
    """
    ratios, changes = np.exp(evidence).tolist(), switches.tolist()

    def across(odds: float, change: float) -> float:
        return (odds * (1 - change) + change) / (odds * change + 1 - change)

    log_odds = np.empty(len(ratios))
    ahead = prior / (1 - prior)
    for index, ratio in enumerate(ratios):
        ahead = (across(ahead, changes[index]) if index else ahead) * ratio
        log_odds[index] = math.log(ahead)
    behind = 1.0
    for index in range(len(ratios) - 1, 0, -1):
        behind = across(behind * ratios[index], changes[index])
        log_odds[index - 1] += math.log(behind)
    probabilities: Floats = 1 / (1 + np.exp(-log_odds))
    return probabilities


def ramp(values: float | Floats, ends: tuple[float, float]) -> Floats:
    """0 up to the first end, 1 from the second, and a straight line between."""
    shares: Floats = np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)
    return shares
