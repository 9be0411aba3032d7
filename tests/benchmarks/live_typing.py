"""How soon the real window has fresh scores after an edit to a 150-word draft.

python -m tests.benchmarks.live_typing
"""

import os
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cnstudio.drafts.library import Library
from cnstudio.ui.app import set_up
from cnstudio.ui.window import Window
from tests.support import data_rows

DRAFTS = 20
DRAFT_WORDS = 150
ADDED_WORDS = 10
KEY_INTERVAL_MS = 120  # about 100 words a minute
COLD = "whole draft, cold"


def wait_until(condition):
    """In Qt's own event loop, which leaves the cores to the worker as the app does."""
    loop, poll = QEventLoop(), QTimer(interval=2)
    poll.timeout.connect(lambda: condition() and loop.quit())
    poll.start()
    loop.exec()
    return time.perf_counter()


def pause(milliseconds):
    end = time.perf_counter() + milliseconds / 1000
    wait_until(lambda: time.perf_counter() >= end)


def measure(window, words, times):
    editor, panel = window.write.editor, window.write.side.panel

    def fresh():
        return wait_until(lambda: panel.scores is not None)

    editor.selectAll()
    began = time.perf_counter()
    editor.insertPlainText(" ".join(words[:DRAFT_WORDS]))
    times[COLD].append(fresh() - began)

    for number, word in enumerate(words[DRAFT_WORDS : DRAFT_WORDS + ADDED_WORDS]):
        typed = number % 2
        for keys in f" {word}" if typed else [f" {word}"]:
            pause(KEY_INTERVAL_MS)
            began = time.perf_counter()
            if typed and keys.isascii():
                QTest.keyClicks(editor, keys)
                editor.viewport().repaint()
                times["key, until it is painted"].append(time.perf_counter() - began)
            else:
                editor.insertPlainText(keys)
        times[f"word at the end, {'typed' if typed else 'all at once'}"].append(fresh() - began)

    cursor = QTextCursor(editor.document())
    cursor.setPosition(len(" ".join(words[: DRAFT_WORDS // 2])))
    began = time.perf_counter()
    cursor.insertText(" suddenly")
    for name, readout in (("DSI", panel.headlines["dsi"]), ("Δ", panel.details["coherence"])):
        shown = wait_until(lambda readout=readout: readout not in panel._outdated)
        times[f"word in the middle, until {name}"].append(shown - began)
    times["word in the middle, until all"].append(fresh() - began)


def main():
    passages = [row["text"].split() for row in data_rows("fiction-passages.csv")[::50]]
    drafts = [words for words in passages if len(words) >= DRAFT_WORDS + ADDED_WORDS]
    app = QApplication([])
    set_up(app)
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, closing(Library(Path(home))) as library:
        os.environ["CNSTUDIO_HOME"] = home
        window = Window(library)
        window.show()
        measure(window, drafts[DRAFTS], defaultdict(list))  # while the models load
        for words in drafts[:DRAFTS]:
            measure(window, words, times)
        window.close()
    print(f"{'':34}{'n':>5}{'median ms':>11}{'p95 ms':>9}{'cold / this':>13}")
    for name, seconds in times.items():
        median, p95 = np.percentile(seconds, [50, 95])
        ratio = np.median(times[COLD]) / median
        print(f"{name:34}{len(seconds):5}{median * 1000:11.0f}{p95 * 1000:9.0f}{ratio:13.1f}")


if __name__ == "__main__":
    main()
