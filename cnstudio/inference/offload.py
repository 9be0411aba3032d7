"""Running a language model on the graphics card, where llama.cpp has one that proves sound."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from cnstudio.errors import UserError
from cnstudio.inference import llama
from cnstudio.inference.cores import GPU_SWITCH
from cnstudio.inference.language_model import Reader
from cnstudio.progress import finish

_PROBE = (
    "The keeper climbed the stairs at dusk, as she had done for thirty years, and lit the lamp. "
    "Far out on the water a small boat turned towards the harbour, and the wind began to drop."
)
# Between a token's surprisals on card and processor. Rounding gives up to half of each.
_TOLERATED_MEDIAN_NATS = 0.15
_TOLERATED_MEAN_NATS = 0.3
# CUDA takes more memory once it computes, and aborts the process if there is none.
_SPARE_BYTES = 500_000_000


def offloaded(path: Path) -> llama.Model | None:
    if os.environ.get(GPU_SWITCH) != "0" and llama.has_gpu():
        with suppress(UserError, RuntimeError):
            on_card = llama.Model(path, on_gpu=True)
            reader = Reader(on_card)
            if llama.free_gpu_bytes() >= _SPARE_BYTES and _agrees(reader, llama.Model(path)):
                return on_card
    return None


def _agrees(reader: Reader, on_processor: llama.Model) -> bool:
    """Some drivers give wrong numbers without complaint."""
    tokens = on_processor.tokenise(_PROBE)
    found, expected = (finish(each.predictions(tokens)) for each in (reader, Reader(on_processor)))
    gaps = np.abs(found.surprisals - expected.surprisals)
    return bool(np.median(gaps) <= _TOLERATED_MEDIAN_NATS and gaps.mean() <= _TOLERATED_MEAN_NATS)
