"""The same edit in the middle of a 50,000-word manuscript, and of 500 words cut from there."""

import random
from collections import defaultdict
from functools import partial

from cnstudio.locations import home_folder
from tests.benchmarks.speed.figures import note
from tests.benchmarks.window import manuscript, milliseconds, opened, pause, until_fresh

LONG_WORDS = 50_000
SHORT_WORDS = 500
EDITS = 30
REST_MS = 1500


def around(text, at):
    """Where the 250 words before a place start, and where the 250 after it end."""
    spaces = [index for index, character in enumerate(text) if character in " \u2029"]
    here = spaces.index(at)
    return spaces[here - SHORT_WORDS // 2] + 1, spaces[here + SHORT_WORDS // 2]


def edit(screen, at):
    screen.editor.go_to(at)
    pause(REST_MS)
    seconds = until_fresh(screen, partial(screen.editor.insertPlainText, " suddenly"))
    screen.editor.undo()
    until_fresh(screen)
    pause(REST_MS)  # so that this window's worker is at rest when the other is timed
    return seconds


def main():
    text, rng, times = manuscript(LONG_WORDS), random.Random(0), defaultdict(list)
    with opened(home_folder() / "long", text) as long:
        note("Reading 50,000 words", f"{until_fresh(long.write):.0f} s")
        with opened(home_folder() / "short") as short:
            for _ in range(EDITS):
                at = text.index(" ", rng.randrange(len(text) // 4, 3 * len(text) // 4))
                start, end = around(text, at)
                short.write.editor.selectAll()
                until_fresh(
                    short.write, partial(short.write.editor.insertPlainText, text[start:end])
                )
                for window, place in ((short, at - start), (long, at)):
                    window.raise_()
                    times[window].append(edit(window.write, place))
    note("An edit in the middle of 50,000 words", milliseconds(times[long]))
    note("  the same in 500 words", milliseconds(times[short]))
