"""Drawing a token from softmax(logits / τ)."""

from dataclasses import dataclass

import numpy as np

from cnstudio.metrics import Floats


@dataclass(frozen=True)
class Cuts:
    """Ways to cut off the unlikely tokens, after temperature. By default there is none."""

    top_k: int = 0
    top_p: float = 1.0
    min_p: float = 0.0


def draw_token(logits: Floats, temperature: float, cuts: Cuts, rng: np.random.Generator) -> int:
    """At a temperature of 0, the likeliest."""
    if temperature == 0:
        return int(logits.argmax())
    weights = np.exp((logits - logits.max()).astype(np.float64) / temperature)
    if cuts != Cuts():
        order = np.argsort(-weights, kind="stable")
        ranked = weights[order][: cuts.top_k or None]
        nucleus = np.searchsorted(np.cumsum(ranked), cuts.top_p * ranked.sum()) + 1
        weights[order[min(nucleus, np.count_nonzero(ranked >= cuts.min_p)) :]] = 0
    totals = np.cumsum(weights)
    return int(np.searchsorted(totals, rng.random() * totals[-1], side="right"))
