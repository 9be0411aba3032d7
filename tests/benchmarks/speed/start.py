"""From starting Python until a key shows in the editor, against an empty window's first paint."""

import compileall
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing

import numpy as np

from cnstudio.locations import home_folder
from cnstudio.write.drafts.library import Library
from tests.benchmarks.speed.figures import note
from tests.benchmarks.speed.live import DRAFT_WORDS, drafts
from tests.support import ROOT

STARTS = 5


def started(what):
    """Seconds until each thing that the program reports."""
    command = [sys.executable, "-m", "tests.benchmarks.speed.watched", what]
    began = time.time()
    report = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {event: float(when) - began for event, when in map(str.split, report.splitlines())}


def main():
    compileall.compile_dir(ROOT / "cnstudio", quiet=1)  # as installing does
    times = defaultdict(list)
    for turn, words in enumerate(drafts()[: STARTS + 1]):
        with closing(Library(home_folder())) as library:
            library.create(" ".join(words[:DRAFT_WORDS]))  # never scored, so nothing is cached
        for what in ("empty", "app"):
            time.sleep(1)
            for event, seconds in started(what).items():
                if turn:  # the first builds the corpus's index
                    times[event].append(seconds)
    empty, key, whole, first, every = (
        np.median(times[event]) for event in ("painted", "key", "whole", "first", "all")
    )
    details = f"{1000 * key:.0f} ms against {1000 * empty:.0f} ms"
    note("Start, until the editor takes keys", details)
    note("  until the whole window is there", f"{1000 * whole:.0f} ms")
    note("  until the first score", f"{first:.1f} s")
    note("  until all scores", f"{every:.1f} s, and {max(times['all']):.1f} s at most")
