"""A 50,000-word manuscript in the real window: keys, edits, reopening, and being killed.

python -m tests.benchmarks.manuscript
"""

import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from cnstudio.inference.loaded import Models
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.text.normalise import normalise
from tests.benchmarks.speed.keys import key_delays
from tests.benchmarks.window import manuscript, opened, pause, wait_until
from tests.support import STORY
from tests.ui.typist import type_until_killed

WORDS = 50_000
EDITS = {
    "a word added": (" suddenly", 0),
    "a sentence added": (". Then the door opened and nobody at all came in. And", 0),
    "a paragraph split": ("\u2029", 1),
    "a line deleted": ("", 70),
}


def measure_keys(screen, baseline):
    editor = screen.editor
    editor.go_to(editor.text().index(". ", len(editor.text()) // 2) + 2)
    for layers in ("the default layer", "all layers"):
        delays, _ = key_delays(editor, 300 if baseline else 150)
        median, p95 = np.percentile(delays, [50, 95])
        ratio = f", {p95 / baseline:.1f} times that of the short draft" if baseline else ""
        print(f"  keys, {layers}: median {median:.1f} ms, p95 {p95:.1f} ms{ratio}", flush=True)
        if not baseline:
            return p95
        for switch in screen.layers.switches.values():
            switch.setChecked(True)
    return None


def count_rescored(text):
    measurer, rng = Measurer(Models(), Cache()), random.Random(0)

    def passages(typed):
        return {passage.text for passage in measurer.passages(normalise(typed).text)}

    before = passages(text)
    for name, (added, removed) in EDITS.items():
        places = (text.index(" ", rng.randrange(len(text) - 99)) for _ in range(100))
        counts = Counter(
            len(passages(text[:at] + added + text[at + removed :]) - before) for at in places
        )
        print(f"  {name}: edits by passages rescored, of {len(before)}: {sorted(counts.items())}")


def main():
    text, rng = manuscript(WORDS), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CNSTUDIO_HOME"] = folder
        print("A draft of 150 words")
        with opened(Path(folder, "short"), STORY.replace("\n\n", "\u2029")) as window:
            screen = window.write
            wait_until(lambda: screen.sidebar.panel.scores)
            baseline = measure_keys(screen, None)

        began, home = time.perf_counter(), Path(folder, "long")
        with opened(home, text) as window:
            screen = window.write
            print(f"A manuscript of {screen.editor.word_count():,} words, while it is being read")
            first = wait_until(lambda: screen.sidebar.panel.scores) - began
            print(f"  the passage at the cursor is scored {first:.1f} s after the start")
            measure_keys(screen, baseline)
            assert not (screen.live.draft and screen.live.draft.is_whole)
            cold = wait_until(lambda: screen.live.draft and screen.live.draft.is_whole) - began
            print(f"Read in {cold:.0f} s, that typing included")
            pause(8000)

        began = time.perf_counter()
        with opened(home) as window:
            screen = window.write
            warm = wait_until(lambda: screen.sidebar.panel.scores) - began
            assert screen.live.draft.is_whole
            print(f"  scored {warm:.1f} s after a restart, {cold / warm:.0f} times sooner")
            draft = screen.open_draft.draft.id
            screen.open_draft.new_draft()
            wait_until(lambda: screen.sidebar.panel.scores)
            began = time.perf_counter()
            screen.open_draft.switch_to(draft)
            again = wait_until(lambda: screen.sidebar.panel.scores) - began
            print(f"  scored {again:.1f} s after coming back from another draft")
        count_rescored(text)

        lost = [
            type_until_killed(Path(folder, f"kill {n}"), text, rng.uniform(0, 8)).seconds_lost
            for n in range(20)
        ]
        print(f"  20 kills while typing lost {np.median(lost):.2f} s, at most {max(lost):.2f} s")


if __name__ == "__main__":
    main()
