"""How long an action keeps the window from answering."""

import time
from contextlib import contextmanager
from itertools import pairwise
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import pause, wait_until

AFTERWARDS_MS = 450  # long enough for what an action puts off, such as saving and spelling


def held(work, act, until=lambda: True):
    """Prints the longest gap between two turns of the event loop, and the time until it is done.

    The gap is given in this process's processor time too, which other programs do not lengthen.
    """
    turns, acted = [], []

    def turn():
        turns.append((time.perf_counter(), time.process_time()))

    beat = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer, timeout=turn)
    beat.start()
    turn()
    QTimer.singleShot(0, lambda: acted.append(act()))
    seconds = wait_until(lambda: acted and until()) - turns[0][0]
    pause(AFTERWARDS_MS)
    beat.stop()
    wall, processor = (
        1000 * max(later - earlier for earlier, later in pairwise(clock))
        for clock in zip(*turns, strict=True)
    )
    note(work, f"held {wall:5,.0f} ms ({processor:5,.0f} of processor), done in {seconds:.2f} s")


@contextmanager
def saving_to(path):
    with patch.object(QFileDialog, "getSaveFileName", lambda *_: (str(path), "")):
        yield
