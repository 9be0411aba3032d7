"""From a key to its paint with all layers on, and what needs a manuscript to have been read.

The manuscripts repeat one chapter, so that the models have read them within seconds. The window has
as many notes and passages to show as for any book of that length.
"""

import random
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.speed.holds import held, saving_to
from tests.benchmarks.window import (
    KEY_INTERVAL_MS,
    manuscript,
    opened,
    pause,
    until_fresh,
    wait_until,
)
from tests.support import SHORT_STORY

CHAPTER_WORDS = 1000
SIZES = (1000, 50_000, 150_000)
KEYS = 100


class Painted(QObject):
    """Notes when the window has drawn the text and handed it to the screen."""

    def __init__(self, viewport):
        super().__init__(viewport)
        self.times, self.has_painted = [], False
        viewport.installEventFilter(self)
        viewport.window().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.UpdateRequest:
            self.has_painted |= event.type() == QEvent.Type.Paint and not watched.isWindow()
            return False
        self.has_painted = False
        watched.event(event)  # here, since a timer would count whatever else is due after it
        if self.has_painted:
            self.times.append(clocks())
        return True


def clocks():
    return np.array([time.perf_counter(), time.process_time()])


def key_delays(editor, count):
    """From when a key is due, so that waiting for a busy window counts, until it is painted.

    In milliseconds: by the clock, and in this process's processor time.
    """
    painted, delays, rng = Painted(editor.viewport()), [], random.Random(0)
    for number in range(count):
        # Now and then a writer stops, and scores and marks arrive as the next keys do.
        wait = KEY_INTERVAL_MS + (rng.randrange(1500) if number % 12 == 0 else rng.randrange(40))
        due, pressed = clocks() + np.array([wait / 1000, 0]), []

        def press(number=number, pressed=pressed):
            QTest.keyClicks(editor, SHORT_STORY[number % len(SHORT_STORY)])
            painted.times.clear()
            pressed.append(number)

        def is_painted(due=due, pressed=pressed):
            if time.perf_counter() < due[0]:
                due[1] = time.process_time()
            return pressed and painted.times

        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer, timeout=press)
        timer.start(wait)
        wait_until(is_painted)
        delays.append(painted.times[0] - due)
    painted.deleteLater()
    return 1000 * np.array(delays).T


def measure_keys(screen):
    editor = screen.editor
    editor.go_to(editor.text().index(". ", len(editor.text()) // 2) + 2)
    pause(1500)
    wall, processor = (np.percentile(each, [50, 95]) for each in key_delays(editor, KEYS))
    figures = "median {:.1f} ms, p95 {:.1f} ms ({:.1f} and {:.1f} of processor)"
    note("  Key to paint", figures.format(*wall, *processor))


def measure_actions(screen):
    held("  Next note", screen.notes_tab.next.trigger)
    for name, export in (
        ("a.html", screen.report),
        ("a.pdf", screen.report),
        ("a.docx", screen.comments),
    ):
        (path := home_folder() / name).unlink(missing_ok=True)
        with saving_to(path):
            held(f"  Export the notes as {path.suffix}", export.start, path.exists)


def main():
    chapter = manuscript(CHAPTER_WORDS).partition("\u2029")[2]
    with opened(home_folder()) as window:
        screen = window.write
        for switch in screen.layers.switches.values():
            switch.setChecked(True)
        for words in SIZES:
            count = round(words / len(chapter.split())) or 1
            text = "\u2029".join(f"# Chapter\u2029{chapter}" for _ in range(count))
            until_fresh(
                screen,
                lambda text=text: screen.editor.replace([(0, len(screen.editor.text()), text)]),
            )
            wait_until(lambda: screen.notes.is_current)
            print(f"{screen.editor.word_count():,} words, with {len(screen.notes.all):,} notes")
            measure_keys(screen)
            if words != SIZES[1]:
                until_fresh(screen)
                measure_actions(screen)
