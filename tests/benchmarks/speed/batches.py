"""Many texts, on every core and on one. The sides take turns, so that drift falls on all."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager

import psutil

from cnstudio.batch.batch import Batch
from cnstudio.corpora.jobs import BuildCorpus
from cnstudio.corpora.recipe import FEWEST_DOCUMENTS, Recipe, Sources
from cnstudio.files.tables import Table
from cnstudio.inference.cores import usable_cores
from cnstudio.locations import home_folder
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.text.normalise import normalise
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write.jobs import DraftRequest, OutlineDraft
from tests.benchmarks.speed.figures import note
from tests.support import SHORT_STORY, data_rows, write_csv
from tests.yardsticks import reference_perplexities

STORIES_EVERY, ROUNDS = 3, 4
BOOK_PASSAGES = 14
CORPUS_WORDS = 15


class Turns:
    def __init__(self):
        self.seconds, self.results = Counter(), defaultdict(list)

    @contextmanager
    def timing(self, name):
        time.sleep(0.3)  # until the last side's threads have stopped spinning
        began = time.perf_counter()
        yield self.results[name]
        self.seconds[name] += time.perf_counter() - began


def score(worker, texts, corpus=DEFAULT_CORPUS, is_fast=False):
    """As `cnstudio score` does, with the journal and all. A study's scoring is the same loop."""
    batch = Batch(Table([], [[] for _ in texts], texts), corpus, is_fast=is_fast)
    worker.run(batch.plan())
    batch.forget()  # or the next side would only read its journal
    return batch.scores


@contextmanager
def loaded_worker(cores):
    """It keeps the cores that it was started on."""
    every = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(every[:cores])
    with BlockingWorker() as worker:
        score(worker, [SHORT_STORY])
        psutil.Process().cpu_affinity(every)
        yield worker


def main():
    stories = [row["Story"] for row in data_rows("dsi-study1.csv")[::STORIES_EVERY]]
    book = "\u2029".join(row["text"] for row in data_rows("fiction-passages.csv")[:BOOK_PASSAGES])
    openings = [[" ".join(story.split()[:CORPUS_WORDS])] for story in stories][
        : FEWEST_DOCUMENTS + 2
    ]
    turns = Turns()
    with ExitStack() as stack:
        workers = {"all": stack.enter_context(loaded_worker(None))}
        workers["one"] = stack.enter_context(loaded_worker(1))
        reference_perplexities([SHORT_STORY])
        for turn in range(ROUNDS):
            with turns.timing("transformers"):
                reference_perplexities([normalise(each).text for each in stories[turn::ROUNDS]])
            for cores, worker in workers.items():
                with turns.timing(("All scores of a batch", cores)) as results:
                    results += score(worker, stories[turn::ROUNDS])
        table = write_csv(home_folder() / "corpus.csv", ["text"], openings)
        for cores, worker in workers.items():
            request = DraftRequest(book, 0, DEFAULT_CORPUS, home_folder() / "none")
            with turns.timing((f"First reading of {len(book.split()):,} words", cores)):
                worker.run(OutlineDraft(request))
            with turns.timing((f"A corpus of {len(openings)} openings", cores)):
                worker.run(BuildCorpus(Recipe(cores, Sources((table,)))))
    report(turns, len(stories))


def report(turns, stories):
    seconds, batch = turns.seconds, "All scores of a batch"
    ours, theirs = seconds[batch, "all"], seconds.pop("transformers")
    each = f"{1000 * ours / stories:,.0f} ms a story against {1000 * theirs / stories:,.0f}"
    note("All scores, against perplexity in transformers", f"{each}, {ours / theirs:.2f}x the time")
    for work in dict.fromkeys(work for work, _ in seconds):
        every, one = seconds[work, "all"], seconds[work, "one"]
        note(
            work, f"{every:.1f} s on {usable_cores()} cores, {one:.1f} s on one, {one / every:.2f}x"
        )
    is_same = turns.results[batch, "all"] == turns.results[batch, "one"]
    note("The batch's scores on one core and on all", "the same" if is_same else "DIFFERENT")
