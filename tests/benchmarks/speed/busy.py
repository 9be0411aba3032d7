"""A word at the end of a draft, while a corpus builds or a sweep runs."""

from collections import defaultdict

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
from tests.benchmarks.window import milliseconds, opened, wait_until
from tests.support import DATA

DRAFTS = 6
REST_MS = 900  # long enough for the other work to be under way again


def main():
    texts = iter(drafts())
    sources = Sources((DATA / "very-short-stories.csv",), "text")
    jobs = {
        "nothing else": None,
        "a corpus building": BuildCorpus(Recipe("benchmark", sources)),
        "a sweep running": RunSweep(
            Sweep("Write a story.", default_model(Role.GENERATOR).identity)
        ),
    }
    with opened(home_folder()) as window:
        measure(window.write, next(texts), defaultdict(list))
        slot = JobSlot(window.jobs, Priority.BACKGROUND)
        updates = []
        slot.updated.connect(updates.append)
        for name, job in jobs.items():
            if job:
                updates.clear()
                slot.submit(job)
                wait_until(lambda: updates)
            times = defaultdict(list)
            for _ in range(DRAFTS):
                measure(window.write, next(texts), times, REST_MS)
            assert slot.busy or not job
            for kind, when in (("typed", "while typing"), ("whole", "after a pause")):
                note(f"A word {when}, with {name}", milliseconds(times[kind]))
