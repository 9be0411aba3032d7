"""A language model on the graphics card, against the same model on the processor.

python -m tests.benchmarks.graphics_card [MODEL.gguf]

It needs a llama.cpp that was built for the card. The model, by default the one that scores, is
added to a temporary folder. The exit status is 1 if any line says NO.
"""

import os
import random
import subprocess
import sys
import tempfile
import time

import numpy as np

from cnstudio.inference import llama, prepared
from cnstudio.inference.add_model import add_models
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.cores import GPU_SWITCH, ON_GPU, model_threads
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.installed import named_model
from cnstudio.inference.language_model import Reader
from cnstudio.inference.loaded import Models
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import finish
from tests.support import SHORT_STORY, STORY, shuffled

PASSAGE = f"{STORY} {SHORT_STORY} {shuffled(STORY, random.Random(0))}"
MEMBERS = [(seed / 5, seed) for seed in range(1, 11)]  # a round of a sweep: temperature and seed
WRITTEN_TOKENS = 120
ENDS_WITH_A_MODEL_LOADED = """
import sys
from cnstudio.inference.loaded import Models
models = Models().using({"language": sys.argv[1]})
list(models.reader().predictions(models.language.tokenise("Once upon a time")))
"""


def read(model):
    return finish(Reader(model).predictions(model.tokenise(PASSAGE))).surprisals


def typed(model):
    """After a long passage: a few tokens at a time, then a change that is taken back."""
    tokens, reader, rng, end = model.tokenise(PASSAGE), Reader(model), random.Random(0), 0
    finish(reader.predictions(tokens[::-1] * 2))
    while end < len(tokens):
        end += rng.randint(1, 12)
        finish(reader.predictions(tokens[:end]))
    finish(reader.predictions(tokens[: len(tokens) * 2 // 3] + tokens[:5]))
    return finish(reader.predictions(tokens)).surprisals


def write(model):
    prompt = prompt_tokens(model, SHORT_STORY, continues=True)
    return finish(Writer(model, prompt, WRITTEN_TOKENS, len(MEMBERS)).write(MEMBERS, Cuts()))


def timed(work, model):
    """Three results, and the median of their seconds."""
    results, seconds = [], []
    for _ in range(3):
        began = time.perf_counter()
        results.append(work(model))
        seconds.append(time.perf_counter() - began)
    return results, np.median(seconds)


def measure(place, models, identity):
    """Yields each check, and returns the passage's surprisals."""
    (afresh, *_), reading = timed(read, models.language)
    gap = np.abs(typed(models.language) - afresh).max()
    yield f"{place}: typed and afresh are the same (largest gap {gap:.2g} nats)", gap == 0
    (texts, *again), writing = timed(write, models.generator(identity))
    yield f"{place}: the same seeds write the same texts", again == [texts, texts]
    print(
        f"    {place}: reads {len(afresh) / reading:,.0f} tokens a second, and writes "
        f"{sum(text.tokens for text in texts) / writing:,.0f}: {texts[3].text[:60]!r}"
    )
    return afresh


def checks(file):
    identity = named_model(*finish(add_models(file, None))).identity
    card, processor = (Models().using({Role.LANGUAGE: identity}) for _ in range(2))
    yield "the card is accepted, and marked", card.as_run(Role.LANGUAGE) == identity + ON_GPU
    yield "the card also writes", card.generator(identity).on_gpu
    ours = yield from measure("card", card, identity)
    ended = subprocess.run([sys.executable, "-c", ENDS_WITH_A_MODEL_LOADED, identity], check=False)
    yield "a program ends cleanly with a model on the card", ended.returncode == 0

    os.environ[GPU_SWITCH] = "0"
    is_off = processor.as_run(Role.LANGUAGE) == identity
    yield f"{GPU_SWITCH}=0 keeps off the card", is_off and not processor.generator(identity).on_gpu
    theirs = yield from measure(f"{model_threads()} cores", processor, identity)
    change, gap = np.expm1(ours.mean() - theirs.mean()), np.abs(ours - theirs).mean()
    print(f"    on the card, perplexity differs by {change:+.2%}, and a token by {gap:.3f} nats")


def main(file=None):
    if not llama.has_gpu():
        sys.exit("llama.cpp finds no graphics card, or was built without one.")
    file = file or str(prepared.require(default_model(Role.LANGUAGE)) / prepared.GGUF_FILE)
    has_failed = False
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["CNSTUDIO_HOME"] = os.environ["CNSTUDIO_MODELS"] = folder
        for claim, holds in checks(file):
            print("yes" if holds else "NO ", claim)
            has_failed |= not holds
    sys.exit(has_failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
