"""Resident memory of the window and its worker together, and their use of the processor at rest."""

import time
from functools import partial

import psutil
from PySide6.QtCore import QTimer

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import manuscript, opened, pause, until_fresh
from tests.support import STORY

IDLE_SECONDS = 10
SAMPLED_MS = 50
ADDED_WORDS, WORDS_AT_ONCE = 600, 30


def processes():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def megabytes(counted=None):
    """A library that two of them have loaded counts twice."""
    return sum(process.memory_info().rss for process in counted or processes()) / 1e6


def note_shares():
    apart = " + ".join(f"{megabytes([process]):,.0f}" for process in processes())
    note("  the window, and its other processes", f"{apart} MB")
    if psutil.LINUX:  # which divides a page among all that share it, so nothing else should run
        once = sum(process.memory_full_info().pss for process in processes()) / 1e6
        note("  with shared pages counted once", f"{once:,.0f} MB")


def measure_idling():
    def used():
        return sum(sum(process.cpu_times()[:2]) for process in processes())

    pause(10_000)  # saving and backing up follow an edit
    note("  and at rest afterwards", f"{megabytes():,.0f} MB")
    note_shares()
    before, began = used(), time.perf_counter()
    pause(1000 * IDLE_SECONDS)
    share = 100 * (used() - before) / (time.perf_counter() - began)
    note("Processor, idle", f"{share:.1f}% of one core, over {IDLE_SECONDS} s")


def measure_writing(screen):
    """With a pause for the notes after each stretch."""
    words, counted, seen = manuscript(ADDED_WORDS).split()[:ADDED_WORDS], processes(), []
    watch = QTimer(interval=SAMPLED_MS, timeout=lambda: seen.append(megabytes(counted)))
    watch.start()
    for start in range(0, ADDED_WORDS, WORDS_AT_ONCE):
        stretch = " ".join(["", *words[start : start + WORDS_AT_ONCE]])
        until_fresh(screen, partial(screen.editor.insertPlainText, stretch))
        pause(800)
    watch.stop()
    note(f"  the most while {ADDED_WORDS} words are written", f"{max(seen):,.0f} MB")


def main():
    with opened(home_folder(), STORY) as window:
        until_fresh(window.write)
        note("Memory with all scoring models loaded", f"{megabytes():,.0f} MB")
        measure_writing(window.write)
        measure_idling()
