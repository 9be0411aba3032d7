"""Building and searching corpora of 5,000 to 50,000 documents, with simulated vectors.

python -m tests.benchmarks.large_corpus

The texts are real. An encoder would take hours over them, and its time is the same for each, so
their 768-dimensional vectors are simulated: two real passages' vectors, rotated apart, plus noise.
"""

import multiprocessing
import os
import resource
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil

from cnstudio.corpora.gather import gather
from cnstudio.metrics import cn, unit_rows
from cnstudio.progress import finish
from cnstudio.reference.documents import write_documents
from cnstudio.reference.file import corpus_path, open_corpus
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.calibrate import map_corpus
from tests.support import data_rows

SIZES = (5_000, 15_000, 50_000)
DIMENSIONS = 768
DOCUMENT_WORDS = 25
QUERIES = 1000


def simulated_vectors(seeds, rng):
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    rotation = rotation.astype(np.float32)
    while True:
        first, second = (seeds[rng.integers(len(seeds), size=500)] for _ in range(2))
        noise = unit_rows(rng.standard_normal((500, DIMENSIONS), np.float32))
        yield from unit_rows(np.hstack([first, 0.5 * second]) @ rotation + 0.3 * noise)


def measure(size):
    rng = np.random.default_rng([size, 1])
    starters = (ReferenceCorpus(corpus_path(name)) for name in ("fiction", "ml-abstracts"))
    seeds = rng.permutation(np.vstack([each.contents.vectors for each in starters]))
    vectors = simulated_vectors(seeds[QUERIES:], rng)
    texts = [row["abstract"] for row in data_rows("ml-abstracts.csv")]
    texts += [row["text"] for row in data_rows("fiction-passages.csv")]
    pieces = [
        " ".join(words[start : start + DOCUMENT_WORDS])
        for words in map(str.split, texts)
        for start in range(0, len(words) - DOCUMENT_WORDS, DOCUMENT_WORDS)
    ]
    encoder = SimpleNamespace(embed=lambda _: next(vectors))
    measurer = SimpleNamespace(
        models=SimpleNamespace(passage_encoder=encoder), passage_spans=lambda text: [(0, len(text))]
    )
    before, began = psutil.Process().memory_info().rss, time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        documents = finish(gather(pieces[: size + 200]))[0][:size]
        with closing(open_corpus(Path(folder, "corpus"), read_only=False)) as database:
            write_documents(database, documents, with_text=True)
            space = finish(map_corpus(database, documents, measurer, Path(folder, "index")))
    seconds = time.perf_counter() - began
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before) / 1e6

    found, indexed, exact = 0, [], []
    queries = simulated_vectors(seeds[:QUERIES], rng)  # from passages that the corpus lacks
    for query in (next(queries) for _ in range(QUERIES)):
        began = time.perf_counter()
        truth = np.argpartition(-(space.contents.vectors @ query), cn.NEIGHBOURS)[: cn.NEIGHBOURS]
        exact.append(time.perf_counter() - began)
        began = time.perf_counter()
        rows = space.nearest(query, "")
        indexed.append(time.perf_counter() - began)
        found += len(set(rows) & set(truth))
    median, p95 = np.percentile(indexed, [50, 95]) * 1000
    print(
        f"{len(documents):9,}{seconds:9.0f}{seconds / size * 1000:12.2f}{megabytes:9.0f}"
        f"{megabytes / size * 1000:12.1f}{found / QUERIES / cn.NEIGHBOURS:11.4f}"
        f"{median:11.2f}{p95:8.2f}{np.median(exact) * 1000 / median:14.1f}",
        flush=True,
    )


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the worker
    print("documents  build s  ms for each  peak MB  kB for each  recall@10", end="")
    print("  median ms  p95 ms  exact / this", flush=True)
    for size in SIZES:
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(size,))
        process.start()
        process.join()


if __name__ == "__main__":
    main()
