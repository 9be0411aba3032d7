"""Each command and each Python function, from the start of the process to its end."""

import compileall
import os
import random
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from cnstudio.locations import SAMPLE_STORY, home_folder
from tests.benchmarks.speed.figures import note
from tests.support import ROOT, data_file, data_rows, write_csv

STORIES = 20
WORDS = 60
CALL = """
import sys, time
from cnstudio import api
texts = [line for line in open(sys.argv[1], encoding="utf-8")]
api.{function}(texts[0])
for some in (texts[1:2], texts[2:]):
    began = time.perf_counter()
    api.{function}(some)
    print(f"{{len(some)}} more in {{time.perf_counter() - began:.2f}} s.", end=" ")
"""


def timed(work, *arguments, program=("-m", "cnstudio"), **environment):
    """Prints the time, and the most memory that the process and its worker held together."""
    command, began, most = [sys.executable, *program, *map(str, arguments)], time.perf_counter(), 0
    used = _processor_seconds()
    with (home_folder() / "output.txt").open("w+", encoding="utf-8") as output:
        run = psutil.Popen(
            command, cwd=ROOT, env=os.environ | environment, stdout=output, stderr=output
        )
        while run.poll() is None:
            with suppress(psutil.Error):
                most = max(most, sum(each.memory_info().rss for each in [run, *run.children()]))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                run.wait(0.05)
        seconds = time.perf_counter() - began
        output.seek(0)
        said = output.read()
    assert not run.returncode, said
    used = _processor_seconds() - used
    note(work, f"{seconds:6.2f} s ({used:5.2f} of processor), {most / 1e6:5,.0f} MB")
    return said


def _processor_seconds():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def group_table(path, participants):
    """Simulated scores, so that the time is the analysis's own."""
    rng = random.Random(0)
    rows = [
        [f"p{who}", ("ADHD", "Control")[who % 2], condition, rng.gauss(0, 1)]
        for who in range(participants)
        for condition in ("quiet", "noise")
    ]
    return write_csv(path, ["participant", "group", "condition", "score"], rows)


def without_models(folder):
    timed("cnstudio --version", "--version")
    timed("cnstudio corpus list", "corpus", "list")
    timed(
        "cnstudio corpus export, of a starter corpus",
        "corpus",
        "export",
        "stories",
        file := folder / "copy.cncorpus",
    )
    timed("cnstudio corpus import, of that", "corpus", "import", file)
    timed("cnstudio diagnostics", "diagnostics")
    timed("cnstudio power", "power")
    for size in (20, 2000):
        table = group_table(folder / f"{size}.csv", size)
        timed(
            f"cnstudio analyze, {size:,} participants",
            "analyze",
            table,
            "--measure",
            "score",
            "--report",
            folder / f"report {size}",
        )
    stories = data_file("very-short-stories.csv")
    timed(
        "cnstudio rate sheet, very short stories",
        "rate",
        "sheet",
        stories,
        "--judge",
        "A",
        "-o",
        folder / "sheet.xlsx",
    )
    timed("import cnstudio.api", program=("-c", "import cnstudio.api"))


def with_models(folder):
    texts = [
        " ".join(row["text"].split()[:WORDS]) for row in data_rows("web-fiction.csv")[:STORIES]
    ]
    table = write_csv(folder / "stories.csv", ["text"], zip(texts))
    (lines := folder / "stories.txt").write_text("\n".join(texts), encoding="utf-8")
    timed("cnstudio score, a story, and the corpus's index", "score", SAMPLE_STORY)
    sweep = ("--temperatures", "0.7,1.2", "--samples", 2, "--max-tokens", 40)
    timed("cnstudio sweep, 4 samples of 40 tokens", "sweep", "Write about a ferry.", *sweep)
    for command in ("score", "notes"):
        timed(f"cnstudio {command}, a story", command, SAMPLE_STORY)
        timed(f"cnstudio {command}, {STORIES} of {WORDS} words", command, table)
        work = f"api.{command}, the same {STORIES}"
        note("  after the first", timed(work, lines, program=("-c", CALL.format(function=command))))


def main():
    compileall.compile_dir(ROOT / "cnstudio", quiet=1)  # as installing does
    without_models(home_folder())
    with_models(home_folder())
