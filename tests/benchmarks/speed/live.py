"""A word added at the end of a 150-word draft, or in its middle, against scoring it cold."""

import time
from collections import defaultdict
from functools import partial

from PySide6.QtTest import QTest

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import KEY_INTERVAL_MS, milliseconds, opened, pause, until_fresh
from tests.support import data_rows

DRAFTS = 12
DRAFT_WORDS = 150
ADDED_WORDS = 10
_FINDING_THE_PLACE_MS = 1000


def drafts():
    passages = [row["text"].split() for row in data_rows("fiction-passages.csv")[::50]]
    return [words for words in passages if len(words) >= DRAFT_WORDS + ADDED_WORDS]


def measure(screen, words, times, rest_ms=KEY_INTERVAL_MS):
    """Words are typed key by key and put in whole by turns. Times run from the last key."""
    editor = screen.editor
    editor.selectAll()
    times["cold"].append(
        until_fresh(screen, partial(editor.insertPlainText, " ".join(words[:DRAFT_WORDS])))
    )
    for number, word in enumerate(words[DRAFT_WORDS : DRAFT_WORDS + ADDED_WORDS]):
        if number % 2 and word.isascii():
            for key in f" {word[:-1]}":
                pause(KEY_INTERVAL_MS)
                QTest.keyClicks(editor, key)
            pause(KEY_INTERVAL_MS)
            times["typed"].append(until_fresh(screen, partial(QTest.keyClicks, editor, word[-1])))
        else:
            pause(rest_ms)
            times["whole"].append(until_fresh(screen, partial(editor.insertPlainText, f" {word}")))


def measure_in_the_middle(screen, times):
    """Until the edited sentence's marks and notes are drawn, and until all scores."""
    editor, read_at = screen.editor, []

    def note_time():
        read_at.append(time.perf_counter())

    screen.live.sentence_read.connect(note_time)
    for share in (0.6, 0.3):
        editor.go_to(editor.text().index(" ", int(share * len(editor.text()))))
        pause(_FINDING_THE_PLACE_MS)
        began = time.perf_counter()
        times["middle"].append(until_fresh(screen, partial(editor.insertPlainText, " even")))
        times["sentence"] += [at - began for at in read_at if at > began]
    screen.live.sentence_read.disconnect(note_time)


def main():
    times, texts = defaultdict(list), drafts()
    with opened(home_folder()) as window:
        measure(window.write, texts[DRAFTS], defaultdict(list))  # while the models load
        for words in texts[:DRAFTS]:
            measure(window.write, words, times)
            measure_in_the_middle(window.write, times)
    note("A 150-word draft, cold", milliseconds(times["cold"]))
    note("A word at its end", milliseconds(times["typed"] + times["whole"]))
    note("  typed key by key", milliseconds(times["typed"]))
    note("  put in whole", milliseconds(times["whole"]))
    note("A word in its middle, until that sentence's notes", milliseconds(times["sentence"]))
    note("  until all scores", milliseconds(times["middle"]))
