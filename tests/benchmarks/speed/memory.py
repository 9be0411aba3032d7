"""Resident memory of the window and its worker together, and their use of the processor at rest."""

import random
import time
from functools import partial

import psutil

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import at_most
from tests.benchmarks.window import manuscript, opened, pause, until_fresh, wait_until
from tests.support import write_csv

EDITS = (1000, 10_000)
ROWS = (1000, 10_000)
DRAFT_WORDS = 150
ROW_WORDS = 12
IDLE_SECONDS = 30
LIMIT = 1200


def processes():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def megabytes():
    """A library that both have loaded counts twice."""
    return sum(process.memory_info().rss for process in processes()) / 1e6


def measure_idling():
    def used():
        return sum(sum(process.cpu_times()[:2]) for process in processes())

    pause(10_000)  # saving and backing up follow an edit
    before, began = used(), time.perf_counter()
    pause(1000 * IDLE_SECONDS)
    share = 100 * (used() - before) / (time.perf_counter() - began)
    at_most("Processor, idle", share, 1, "%", f"of one core, over {IDLE_SECONDS} s")


def measure_edits(screen, words):
    """Each is a new word, and is scored. Every 150 words the writer starts again."""
    editor, held = screen.editor, {}
    for number in range(1, max(EDITS) + 1):
        if number % DRAFT_WORDS == 0:
            editor.selectAll()
        until_fresh(screen, partial(editor.insertPlainText, f" {words[number]}"))
        if number in EDITS:
            held[number] = megabytes()
    show("edits", held)


def measure_rows(window, words):
    rng, screen, held = random.Random(0), window.score_files, {}
    for count in ROWS:
        starts = rng.sample(range(len(words) - ROW_WORDS), count)
        rows = [[" ".join(words[start : start + ROW_WORDS])] for start in starts]
        window.open_files([write_csv(home_folder() / f"{count}.csv", ["text"], rows)])
        wait_until(lambda count=count: screen.batch and len(screen.batch.scores) == count)
        screen.score_button.click()
        while not screen.batch.is_finished:
            pause(500)
            held[count] = max(held.get(count, 0), megabytes())
    show("rows", held)


def show(what, held):
    (few, first), (many, last) = held.items()
    details = f"{last / first:.2f} times the {first:,.0f} MB after {few:,}"
    at_most(f"Memory after {many:,} {what}", last, LIMIT, " MB", details)


def main():
    words = manuscript(30_000).replace("#", "").split()
    with opened(home_folder(), " ".join(words[-DRAFT_WORDS:])) as window:
        until_fresh(window.write)
        at_most("Memory with all scoring models loaded", megabytes(), LIMIT, " MB")
        measure_idling()
        measure_edits(window.write, words)
        measure_rows(window, words)
