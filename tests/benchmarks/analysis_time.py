"""One analysis of a small and a large simulated table, through Python, the command and the window.

python -m tests.benchmarks.analysis_time    (it needs a screen, or xvfb-run)
"""

import itertools
import os
import random
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.progress import finish
from cnstudio.worker.state import WorkerState
from tests.support import cnstudio, write_csv


def simulated(path, count):
    rng = random.Random(0)
    rows = [
        [f"P{n // 2}", ("ADHD", "control")[n // 2 % 2], ("quiet", "noisy")[n % 2], rng.random()]
        for n in range(count)
    ]
    return write_csv(path, ["participant", "group", "condition", "dsi"], rows)


def processor_seconds():
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


@contextmanager
def timed(title):
    wall, processor = time.perf_counter(), processor_seconds()
    yield
    spent = time.perf_counter() - wall, processor_seconds() - processor
    print(f"{title}: {spent[0]:.1f} s, {spent[1]:.1f} s of CPU", flush=True)


def longest_hold(is_done):
    """Waits, and gives the most processor time that the window spent between two ticks."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.thread_time()]
    timer.timeout.connect(lambda: (ticks.append(time.thread_time()), is_done() and loop.quit()))
    timer.start()
    loop.exec()
    return max(after - before for before, after in itertools.pairwise(ticks))


def in_the_window(folder, tables):
    from PySide6.QtWidgets import QApplication

    from cnstudio.ui.shell.app import set_up
    from cnstudio.ui.shell.window import Window
    from cnstudio.write.drafts.library import Library

    set_up(QApplication([]))
    with closing(Library(folder / "library")) as library:
        (window := Window(library)).show()
        longest_hold(lambda: hasattr(window, "help"))
        window.go_to(screen := window.analysis)
        settled = time.monotonic() + 5  # the window's own start is another benchmark's
        longest_hold(lambda: time.monotonic() > settled)
        for title, table in tables:
            with timed(f"Window, {title}"):
                screen.open_files([table])
                hold = longest_hold(
                    lambda: not (screen.is_busy or screen.results.view.drawing.busy)
                )
            assert screen.results.view.report
            print(f"  held for at most {hold * 1000:.0f} ms")
        window.close()


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["CNSTUDIO_HOME"] = home
        tables = [(f"{n:,} rows", simulated(Path(home) / f"{n}.csv", n)) for n in (80, 10_000)]
        warming = [("80 rows, with its imports", tables[0][1]), *tables]
        for title, table in warming:
            with timed(f"Python, {title}"):
                finish(Analyse(read_dataset(table), GroupByCondition()).run(WorkerState()))
        for title, table in tables:
            with timed(f"Command, {title}"):
                assert cnstudio("analyze", table).rows
        in_the_window(Path(home), warming)


if __name__ == "__main__":
    main()
