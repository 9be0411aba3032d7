"""Running a language model on the graphics card, where llama.cpp has one that proves sound."""

import os
from contextlib import suppress
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference import llama
from cnstudio.inference.cores import GPU_SWITCH
from cnstudio.inference.language_model import Reader
from cnstudio.progress import finish

_PROBE = (
    "The keeper climbed the stairs at dusk, as she had done for thirty years, and lit the lamp. "
    "Far out on the water a small boat turned towards the harbour, and the wind began to drop."
)
_TOLERATED_NATS = 0.05  # a token; rounding alone gives about a fifth of this


def offloaded(path: Path) -> llama.Model | None:
    if os.environ.get(GPU_SWITCH) != "0" and llama.has_gpu():
        # A card may be short of memory, and some drivers give wrong numbers without complaint.
        with suppress(UserError, RuntimeError):
            on_card = llama.Model(path, on_gpu=True)
            if abs(_surprisal(on_card) - _surprisal(llama.Model(path))) <= _TOLERATED_NATS:
                return on_card
    return None


def _surprisal(model: llama.Model) -> float:
    return float(finish(Reader(model).predictions(model.tokenise(_PROBE))).surprisals.mean())
