"""The Study 1 stories with an empty cache. The sides take turns, so that drift falls on both."""

import time
from collections import Counter, defaultdict
from contextlib import contextmanager

import numpy as np

from cnstudio.batch.batch import Batch
from cnstudio.files.tables import Table
from cnstudio.inference.cores import model_threads
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.text.normalise import normalise
from cnstudio.worker.supervisor import BlockingWorker
from tests.benchmarks.speed import peers
from tests.benchmarks.speed.figures import note
from tests.support import SHORT_STORY, STORY, data_rows
from tests.yardsticks import reference_perplexities

ROUNDS = 4
FICTION_EVERY = 100


class Sides:
    """Ours run as `cnstudio score` runs them: in a worker, with the journal and all."""

    def __init__(self, workers):
        self.seconds, self.results = Counter(), defaultdict(list)
        self._workers = workers
        self._published = peers.PublishedDsi()
        self._coherence = peers.Coherence(ReferenceCorpus(corpus_path(DEFAULT_CORPUS)))
        self._models = Models()

    @contextmanager
    def _timing(self, name):
        time.sleep(0.3)  # until the last side's threads have stopped spinning
        began = time.perf_counter()
        yield self.results[name]
        self.seconds[name] += time.perf_counter() - began

    def score(self, stories):
        with self._timing("BERT"):
            vectors = list(map(self._published.vectors, stories))
        with self._timing("pairs") as results:
            results += map(self._published.mean_distance, vectors)
        with self._timing("coherence") as results:
            results += self._coherence(stories)
        ways = {"exact": (None, False), "fast": (None, True), "all": (DEFAULT_CORPUS, False)}
        for worker, (name, (corpus, is_fast)) in zip(self._workers, ways.items(), strict=True):
            with self._timing(name) as results:
                batch = Batch(Table([], [[] for _ in stories], stories), corpus, is_fast=is_fast)
                worker.run(batch.plan())
                results += batch.scores
        self.read(stories, "stories")

    def read(self, texts, kind):
        texts, models = [normalise(text).text for text in texts], self._models
        with self._timing(f"transformers {kind}") as results:
            results += reference_perplexities(texts)
        with self._timing(f"ours {kind}") as results:
            for text in texts:
                read = finish(models.reader().predictions(models.language.tokenise(text)))
                results.append(read.surprisals)

    def forget(self):
        self.seconds.clear()
        self.results.clear()


def main():
    rows = data_rows("dsi-study1.csv")
    stories = [row["Story"] for row in rows]
    fiction = [row["text"] for row in data_rows("fiction-passages.csv")[::FICTION_EVERY]]
    with BlockingWorker() as exact, BlockingWorker() as fast, BlockingWorker() as every:
        sides = Sides([exact, fast, every])
        sides.score([SHORT_STORY, STORY])  # loads the models
        sides.forget()
        for turn in range(ROUNDS):
            sides.score(stories[turn::ROUNDS])
            sides.read(fiction[turn::ROUNDS], "fiction")
    script = [
        float(row["DSI_script_rerun"]) for turn in range(ROUNDS) for row in rows[turn::ROUNDS]
    ]
    report(sides.seconds, sides.results, np.array(script))


def report(seconds, results, script):
    def each(total):
        return f"{1000 * total / len(script):,.0f} ms"

    published = seconds["BERT"] + seconds["pairs"]
    note(
        f"The published DSI, on {model_threads()} cores",
        f"{each(published)} a story, of which the pairs take {each(seconds['pairs'])}; "
        f"median distance from the script {np.median(np.abs(results['pairs'] - script)):.0e}",
    )
    for name in ("exact", "fast"):
        errors = np.abs([scores.dsi for scores in results[name]] - script)
        note(f"DSI, {name}", f"{each(seconds[name])} a story, {published / seconds[name]:.1f}x")
        note("  its error", f"mean {errors.mean():.1e}, at most {errors.max():.1e}")
    plain = published + seconds["coherence"] + seconds["transformers stories"]
    note(
        "All scores", f"{each(seconds['all'])} against {each(plain)}, {plain / seconds['all']:.1f}x"
    )
    for kind in ("stories", "fiction"):
        ours, theirs = f"ours {kind}", f"transformers {kind}"
        tokens = sum(map(len, results[ours]))
        rates = f"{tokens / seconds[ours]:,.0f} tokens/s against {tokens / seconds[theirs]:,.0f}"
        note(f"Perplexity, {kind}", f"{rates}, {seconds[theirs] / seconds[ours]:.1f}x")
        errors = np.abs(np.exp([each.mean() for each in results[ours]]) / results[theirs] - 1)
        note("  its error", f"mean {errors.mean():.1%}, at most {errors.max():.1%}")
