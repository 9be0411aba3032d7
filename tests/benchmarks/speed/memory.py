"""Resident memory of the window and its worker together, and their use of the processor at rest."""

import time

import psutil

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import opened, pause, until_fresh
from tests.support import STORY

IDLE_SECONDS = 30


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
    note("Processor, idle", f"{share:.1f}% of one core, over {IDLE_SECONDS} s")


def main():
    with opened(home_folder(), STORY) as window:
        until_fresh(window.write)
        note("Memory with all scoring models loaded", f"{megabytes():,.0f} MB")
        measure_idling()
