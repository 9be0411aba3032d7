"""The CN paper's Experiments 1 and 2, as far as the test data allow. See docs/experiments.md.

python -m tests.benchmarks.experiments abstracts|stories FOLDER CACHE
"""

import argparse
import os
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from cnstudio.cli.main import run_cli
from cnstudio.corpora.build import Plan, carry_out
from cnstudio.corpora.listing import own_path
from cnstudio.corpora.starter_sources import read_abstracts
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.documents import sample_of
from cnstudio.reference.file import changing, corpus_path
from cnstudio.worker.state import WorkerState
from cnstudio.worker.supervisor import BlockingWorker
from tests.benchmarks.disk_cache import DiskCache
from tests.support import DATA, data_rows

# The earliest and the latest year of the cited papers.
YEARS = (2013, 2018)
SAME_ABSTRACT = 0.25  # a cosine over pairs of words, which a revised abstract still reaches
CITED = "ml-citations.csv --criterion citations --strata venue year --extremes"
EXPERTS = (
    "cue-word-stories.csv --criterion expert1_creativity expert2_creativity "
    "--also expert1_originality expert2_originality nonexpert_mean_creativity"
)
RUNS = {
    "abstracts": {f"to-{year}": f"{CITED} --corpus ml-to-{year}" for year in YEARS},
    "stories": {
        "study-1": "dsi-study1.csv --length --criterion "
        + " ".join(f"StoryRater{number}" for number in range(1, 6)),
        "cue-human": f"{EXPERTS} --where story_author=human",
        "cue-machine": f"{EXPERTS} --where story_author=AI",
        "synopses-human": "rated-synopses.csv --criterion creativity_mean --where writer=human",
        "synopses-machine": "rated-synopses.csv --criterion creativity_mean --where writer=SLM",
    },
}


def also_cited(documents):
    """The numbers of those that are in the table of citations too, if under another title."""
    cited = [row["abstract"] for row in data_rows("ml-citations.csv")]
    vectors = TfidfVectorizer(ngram_range=(2, 2)).fit_transform(
        [*(d.text for d in documents), *cited]
    )
    closest = (vectors[: len(documents)] @ vectors[len(documents) :].T).max(axis=1)
    return set(np.flatnonzero(closest.toarray() > SAME_ABSTRACT))


def build_corpus_up_to(year):
    """The starter corpus's earlier abstracts, calibrated on those that it has measured already."""
    everything, models = read_abstracts(DATA), Models()
    earlier = {number for number, each in enumerate(everything) if int(each.date) <= year}
    origins = sorted(earlier - also_cited(everything))
    measured = len(set(sample_of(everything)) & set(origins))
    plan = Plan(
        [everything[number] for number in origins],
        models.identities,
        {"description": f"cross-listed machine-learning abstracts from arXiv, up to {year}"},
        keeps_text=False,
        base=corpus_path("ml-abstracts"),
        origins=origins,
    )
    target = own_path(f"ml-to-{year}")
    with patch("cnstudio.reference.documents.SAMPLE_SIZE", measured), changing(target):
        finish(carry_out(plan, target, models))
    print(f"ml-to-{year}: {len(origins):,} abstracts, calibrated on {measured}.", flush=True)
    print(f"Left out as cited papers: {len(earlier) - len(origins)}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=RUNS)
    parser.add_argument("folder", type=Path, help="a new one, for the reports and the corpora")
    parser.add_argument("cache", help="a file that keeps the measurements for the next run")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    folder.mkdir()
    os.environ["CNSTUDIO_HOME"] = str(folder / "home")
    for year in YEARS if arguments.experiment == "abstracts" else ():
        build_corpus_up_to(year)
    cache = DiskCache(arguments.cache)
    for name, line in RUNS[arguments.experiment].items():
        print(f"\n$ cnstudio validate {line}", flush=True)
        file, *options = shlex.split(line)
        state = WorkerState()
        with (  # the command itself, but in this process, so that it measures into the cache
            patch("cnstudio.scoring.scorer.Cache", lambda: cache),
            patch("cnstudio.scoring.scorers.Cache", lambda: cache),
            patch.object(BlockingWorker, "_steps_of", lambda _, job, state=state: job.run(state)),
        ):
            report = ["--report", str(folder / name)]
            if status := run_cli(["validate", str(DATA / file), *options, *report]):
                sys.exit(status)


if __name__ == "__main__":
    main()
