"""A word at the end of a draft, while another program, a corpus build or a sweep keeps on."""

import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager, nullcontext

import numpy as np

from cnstudio.corpora.jobs import BuildCorpus
from cnstudio.corpora.recipe import Recipe, Sources
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.locations import home_folder
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.sweep import Sweep
from cnstudio.ui.widgets.jobs import JobSlot
from cnstudio.worker.messages import Priority
from tests.benchmarks.speed.figures import note
from tests.benchmarks.speed.live import drafts, measure
from tests.benchmarks.window import milliseconds, opened, pause, until_fresh
from tests.support import DATA, SHORT_STORY

DRAFTS = 3
REST_MS = 900  # long enough for the other work to be under way again


@contextmanager
def a_busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield
        finally:
            other.kill()


def typing(window, texts, **options):
    times = defaultdict(list)
    for words in texts:
        measure(window.write, words, times, **options)
    return times


def beside_another_program(texts):
    """The same words each time, in a new window, which remembers none of them."""
    medians = []
    for name, other in (("nothing else", nullcontext), ("a core kept busy", a_busy_core)):
        with opened(home_folder() / name, SHORT_STORY) as window:
            until_fresh(window.write)
            with other():
                times = typing(window, texts)
        medians.append(np.median(words := times["typed"] + times["whole"]))
        note(f"A word, with {name}", milliseconds(words))
    note("  busy against quiet", f"{medians[1] / medians[0]:.2f}x")


def beside_our_own_work(texts):
    sources = Sources((DATA / "dsi-study1.csv",), "Story")
    sweep = Sweep("Write a story.", default_model(Role.GENERATOR).identity)
    jobs = {
        "a corpus building": BuildCorpus(Recipe("benchmark", sources)),
        "a sweep": RunSweep(sweep),
    }
    with opened(home_folder(), SHORT_STORY) as window:
        until_fresh(window.write)
        slot = JobSlot(window.jobs, Priority.BACKGROUND)
        for (name, job), words in zip(jobs.items(), texts, strict=False):
            slot.submit(job)
            pause(5000)
            times = typing(window, [words], rest_ms=REST_MS)
            assert slot.busy
            for kind, when in (("typed", "while typing"), ("whole", "after a pause")):
                note(f"A word {when}, with {name}", milliseconds(times[kind]))


def main():
    beside_another_program(drafts()[:DRAFTS])
    beside_our_own_work(drafts())
