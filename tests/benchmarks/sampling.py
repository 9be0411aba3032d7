"""Parallel sampling against one completion for each sample, and how soon a sweep gives way.

python -m tests.benchmarks.sampling
"""

import os
import queue
import random
import tempfile
import time

import numpy as np
from llama_cpp import Llama

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.cores import model_threads
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.loaded import Models
from cnstudio.inference.prepared import GGUF_FILE, model_folder
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import finish
from cnstudio.scoring.jobs import GetReady, Scoring
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.sweep import USUAL_TEMPERATURES, Sweep
from cnstudio.worker.messages import Done, Priority
from cnstudio.worker.messages import Slot as WorkerSlot
from cnstudio.worker.supervisor import Worker
from tests.support import STORY

GENERATOR = default_model(Role.GENERATOR)
PROMPT = "Write a very short story about a lighthouse."
TOKENS = Sweep.max_tokens


def tokens_a_second(write):
    began = time.perf_counter()
    return write() / (time.perf_counter() - began)


def compare_speeds():
    model = Models().generator(GENERATOR.identity)
    prompt = prompt_tokens(model, PROMPT, continues=False)
    members = [(temperature, seed + 1) for seed, temperature in enumerate(USUAL_TEMPERATURES)]
    threads = dict.fromkeys(("n_threads", "n_threads_batch"), model_threads())
    peer = Llama(str(model_folder(GENERATOR) / GGUF_FILE), verbose=False, **threads)

    def ours():
        writer = Writer(model, prompt, TOKENS, len(members))
        return sum(each.tokens for each in finish(writer.write(members, Cuts())))

    def theirs(**cuts):
        completions = (
            peer.create_completion(prompt, max_tokens=TOKENS, temperature=tau, seed=seed, **cuts)
            for tau, seed in members
        )
        return sum(each["usage"]["completion_tokens"] for each in completions)

    peer.create_completion(prompt, max_tokens=2)  # which reads the model from the disk
    speed = tokens_a_second(ours)
    print(f"one round, side by side: {speed:.0f} tokens a second")
    for name, cuts in (
        ("pure temperature", {"top_k": 0, "top_p": 1, "min_p": 0}),
        ("its usual cuts", {}),
    ):
        baseline = tokens_a_second(lambda cuts=cuts: theirs(**cuts))
        print(
            f"a completion each, {name}: {baseline:.0f}; we are {speed / baseline:.1f} times faster"
        )


def time_cancelling():
    """From the request, at a random moment, until the worker has done another job."""
    events, rng, seconds = queue.SimpleQueue(), random.Random(0), []
    worker, slot = Worker(events.put), WorkerSlot()

    def wait_for(ticket):
        while not (isinstance(event := events.get(), Done) and event.ticket == ticket):
            pass

    wait_for(
        worker.submit(
            "sweep",
            RunSweep(
                Sweep(PROMPT, GENERATOR.identity, temperatures=(1,), samples=1, max_tokens=20)
            ),
        )
    )
    wait_for(worker.submit(WorkerSlot(), GetReady(Scoring("fiction"))))
    for seed in range(12):
        sweep = Sweep(STORY, GENERATOR.identity, continues=True, max_tokens=30, seed=seed)
        worker.submit(slot, RunSweep(sweep))
        time.sleep(rng.uniform(0, 8))
        began = time.perf_counter()
        worker.submit(slot, None)
        wait_for(worker.submit(WorkerSlot(Priority.TYPING), GetReady(Scoring("fiction"))))
        seconds.append(time.perf_counter() - began)
    worker.close()
    print(f"cancelling: median {np.median(seconds):.2f} s, at most {max(seconds):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CNSTUDIO_HOME"] = home
        compare_speeds()
        time_cancelling()
