"""The CN paper's Experiments 1 and 2, as far as the test data allow. See docs/experiments.md.

python -m tests.benchmarks.experiments abstracts|stories FOLDER
"""

import argparse
import os
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

from cnstudio.cli.starter_corpus import read_abstracts
from cnstudio.corpora.build import Plan, carry_out
from cnstudio.corpora.listing import own_path
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.documents import sample_of
from cnstudio.reference.file import changing, corpus_path
from tests.support import DATA, cnstudio

# The earliest and the latest year of the cited papers.
YEARS = (2013, 2018)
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


def build_corpus_up_to(year):
    """The starter corpus's earlier abstracts, calibrated on those that it has measured already."""
    everything, models = read_abstracts(DATA), Models()
    origins = [number for number, each in enumerate(everything) if int(each.date) <= year]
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=RUNS)
    parser.add_argument("folder", type=Path, help="a new one, for the reports and the corpora")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    folder.mkdir()
    os.environ["CNSTUDIO_HOME"] = str(folder / "home")
    for year in YEARS if arguments.experiment == "abstracts" else ():
        build_corpus_up_to(year)
    for name, line in RUNS[arguments.experiment].items():
        print(f"\n$ cnstudio validate {line}", flush=True)
        file, *options = shlex.split(line)
        result = cnstudio("validate", DATA / file, *options, "--report", folder / name)
        findings = (each for each in result.stderr.splitlines() if not each.endswith(("%", "left")))
        print(result.stdout, *findings, sep="\n", flush=True)
        if result.returncode:
            sys.exit(result.returncode)


if __name__ == "__main__":
    main()
