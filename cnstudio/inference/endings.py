"""How surprising each of several endings is after one opening, which is read once."""

from collections.abc import Sequence

import numpy as np

from cnstudio.inference import llama
from cnstudio.metrics import Floats
from cnstudio.progress import Steps


def ending_surprisals(
    model: llama.Model, opening: Sequence[int], endings: Sequence[Sequence[int]]
) -> Steps[list[Floats]]:
    """-ln p of each token of each ending. They share batches, as a small batch is slow."""
    *shared, last = [model.start_token, *opening]
    context = llama.Context(model, len(opening) + sum(map(len, endings)) + 1, len(endings) + 1)
    rows = [(0, token, position) for position, token in enumerate(shared)]
    for start in range(0, len(rows), llama.BATCH_TOKENS):
        context.feed(rows[start : start + llama.BATCH_TOKENS], False)
        yield None
    context.branch(len(endings))
    rows = [
        (number, token, position)
        for number, ending in enumerate(endings, 1)
        for position, token in enumerate([last, *ending[:-1]], len(shared))
    ]
    wanted = [token for ending in endings for token in ending]
    surprisals: list[float] = []
    for start in range(0, len(rows), llama.BATCH_TOKENS):
        batch = context.feed(rows[start : start + llama.BATCH_TOKENS], True)
        surprisals += map(surprisal_of, wanted[start:], batch)
        yield None
    return np.split(np.array(surprisals), np.cumsum([len(each) for each in endings])[:-1])


def surprisal_of(token: int, logits: Floats) -> float:
    shifted = logits - logits.max()
    return float(np.log(np.exp(shifted).sum()) - shifted[token])
