"""Driving the real window in Qt's own event loop, which leaves the cores to the worker."""

import time
from contextlib import closing, contextmanager

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from cnstudio.ui.shell.app import set_up
from cnstudio.ui.shell.garbage import collect_garbage_here
from cnstudio.ui.shell.window import Window
from cnstudio.write.drafts.library import Library
from tests.support import each_data_row

KEY_INTERVAL_MS = 120  # about 100 words a minute
_PASSAGES_IN_A_CHAPTER = 12


def manuscript(words):
    paragraphs, written = [], 0
    for number, row in enumerate(each_data_row("fiction-passages.csv")):
        if written >= words:
            break
        if number % _PASSAGES_IN_A_CHAPTER == 0:
            paragraphs.append(f"# Chapter {number // _PASSAGES_IN_A_CHAPTER + 1}")
        paragraphs += row["text"].split("\n\n")
        written += len(row["text"].split())
    return "\u2029".join(paragraphs)


@contextmanager
def opened(home, text=None, file=None):
    if not QApplication.instance():
        set_up(QApplication([]))
    with closing(Library(home)) as library:
        if text:
            library.create(text)
        window = Window(library, draft_only=True)  # in the order in which the app opens
        window.begin_on(file)
        window.show()
        window.warm_up()
        window.complete()
        collect_garbage_here(window)
        yield window
        window.close()


def wait_until(condition):
    loop, poll = QEventLoop(), QTimer(interval=2)
    poll.timeout.connect(lambda: condition() and loop.quit())
    poll.start()
    loop.exec()
    poll.stop()
    return time.perf_counter()


def pause(milliseconds):
    loop = QEventLoop()
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=loop.quit)
    timer.start(milliseconds)
    loop.exec()


def until_fresh(screen, edit=lambda: None):
    """Seconds from the edit until the panel holds every score of the whole draft."""
    began, loop = time.perf_counter(), QEventLoop()
    edit()
    screen.live.measured.connect(loop.quit)
    while not (screen.sidebar.panel.scores and screen.live.draft and screen.live.draft.is_whole):
        loop.exec()
    screen.live.measured.disconnect(loop.quit)
    return time.perf_counter() - began


def milliseconds(seconds):
    median, p95 = 1000 * np.percentile(seconds, [50, 95])
    return f"median {median:,.0f} ms, p95 {p95:,.0f} ms, of {len(seconds)}"
