"""A word added at the end of a 150-word draft, against scoring that draft cold."""

from collections import defaultdict
from functools import partial

from PySide6.QtTest import QTest

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import KEY_INTERVAL_MS, milliseconds, opened, pause, until_fresh
from tests.support import data_rows

DRAFTS = 20
DRAFT_WORDS = 150
ADDED_WORDS = 10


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


def main():
    times, texts = defaultdict(list), drafts()
    with opened(home_folder()) as window:
        measure(window.write, texts[DRAFTS], defaultdict(list))  # while the models load
        for words in texts[:DRAFTS]:
            measure(window.write, words, times)
    note("A 150-word draft, cold", milliseconds(times["cold"]))
    note("A word at its end", milliseconds(times["typed"] + times["whole"]))
    note("  typed key by key", milliseconds(times["typed"]))
    note("  put in whole", milliseconds(times["whole"]))
