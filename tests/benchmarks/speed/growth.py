"""Whether memory grows with the number of edits, or of rows in a batch."""

import random
from functools import partial

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.speed.live import DRAFT_WORDS
from tests.benchmarks.speed.memory import megabytes
from tests.benchmarks.window import manuscript, opened, pause, until_fresh, wait_until
from tests.support import write_csv

EDITS = (1000, 10_000)
ROWS = (1000, 10_000)
ROW_WORDS = 12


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
    for count, size in held.items():
        note(f"Memory after {count:,} {what}", f"{size:,.0f} MB")


def main():
    words = manuscript(30_000).replace("#", "").split()
    with opened(home_folder(), " ".join(words[-DRAFT_WORDS:])) as window:
        until_fresh(window.write)
        measure_edits(window.write, words)
        measure_rows(window, words)
