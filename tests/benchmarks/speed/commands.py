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
from cnstudio.study.storage.opening import close_study
from tests.benchmarks.speed.figures import note
from tests.study.simulation import PASSPHRASE, enrolled, new_study, take_part
from tests.support import ROOT, data_file, data_rows, write_csv

STORIES = 20
WORDS = 60
CORPUS_WORDS, RESPONSE_WORDS = 15, 40
BUILD = "import sys; from cnstudio import api; api.build_corpus(*sys.argv[1:])"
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


def openings(count, words, table="web-fiction.csv"):
    return [" ".join(row["text"].split()[:words]) for row in data_rows(table)[:count]]


def scores_and_notes(folder):
    texts = openings(STORIES, WORDS)
    table = write_csv(folder / "stories.csv", ["text"], zip(texts))
    (lines := folder / "stories.txt").write_text("\n".join(texts), encoding="utf-8")
    timed("cnstudio score, a story, and the corpus's index", "score", SAMPLE_STORY)
    for command in ("score", "notes"):
        timed(f"cnstudio {command}, a story", command, SAMPLE_STORY)
        timed(f"cnstudio {command}, {STORIES} of {WORDS} words", command, table)
        work = f"api.{command}, the same {STORIES}"
        note("  after the first", timed(work, lines, program=("-c", CALL.format(function=command))))


def sweeps(folder):
    for samples in (2, 8):
        sweep = ("--temperatures", "0.7,1.2", "--samples", samples, "--max-tokens", 40)
        work = f"cnstudio sweep, {2 * samples} samples of 40 tokens"
        timed(work, "sweep", "Write about a ferry.", *sweep)


def validations(folder):
    rows = [[row["Story"], row["StoryRaterMean"]] for row in data_rows("dsi-study1.csv")]
    for count, *only in ((30,), (100, "--only", "dsi")):
        table = write_csv(folder / f"rated {count}.csv", ["text", "rating"], rows[:count])
        work = " ".join(["cnstudio validate", *only]) + f", {count} stories"
        report = ("--report", folder / f"validation {count}")
        timed(work, "validate", table, "--criterion", "rating", *only, *report)


def corpora(folder):
    for count in (55, 90):
        texts = openings(count, CORPUS_WORDS)
        table = write_csv(folder / f"corpus {count}.csv", ["text"], zip(texts))
        work = f"cnstudio corpus build, {count} of {CORPUS_WORDS} words"
        timed(work, "corpus", "build", f"command{count}", table)
        timed("api.build_corpus, the same", f"python{count}", table, program=("-c", BUILD))


def studies(folder):
    """The participants are simulated, and their texts are real."""
    for participants in (2, 20):
        study, rng = new_study(folder / f"{participants}.cnstudy"), random.Random(0)
        texts = openings(2 * participants, RESPONSE_WORDS, "personal-stories.csv")
        for pair in zip(texts[::2], texts[1::2], strict=True):
            take_part(study, enrolled(study, rng=rng), pair, rng=rng)
        close_study(study)
        work = f"cnstudio study score, {len(texts)} of {RESPONSE_WORDS} words"
        timed(work, "study", "score", study.path, CNSTUDIO_PASSPHRASE=PASSPHRASE)


def main():
    compileall.compile_dir(ROOT / "cnstudio", quiet=1)  # as installing does
    for part in (without_models, scores_and_notes, sweeps, validations, corpora, studies):
        part(home_folder())
