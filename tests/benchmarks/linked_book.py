"""From saving one edited paragraph of a linked 80,000-word Word file to the whole book's scores.

python -m tests.benchmarks.linked_book [WORDS]
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from cnstudio.files.documents import write_document
from cnstudio.files.documents.styled import ITALIC, Styled
from tests.benchmarks.window import (
    manuscript,
    milliseconds,
    opened,
    pause,
    until_fresh,
    wait_until,
)

WORDS = 80_000
SAVES = 10
ADDED = " Then door number {} opened, and nobody at all came in."


def save(file, paragraphs):
    """As Word does, by a rename. A few words of each paragraph are in italics."""
    parts = (Styled(text, bytes(20) + bytes([ITALIC]) * 12) for text in paragraphs)
    write_document(hidden := file.with_name(".saving.docx"), Styled.joined(parts, "\u2029"))
    hidden.replace(file)
    return time.perf_counter()


def main(folder, words):
    paragraphs, file, rng = (
        manuscript(words).split("\u2029"),
        folder / "book.docx",
        random.Random(0),
    )
    save(file, paragraphs)
    with opened(folder / "home") as window:
        screen = window.write
        first = until_fresh(screen, lambda: screen.open_draft.open_file(file, link=True))
        print(f"{screen.editor.word_count():,} words, first read in {first:.0f} s")
        shown, scored = [], []
        for number in range(SAVES):
            pause(2000 + rng.randrange(500))
            long_ones = [n for n, text in enumerate(paragraphs) if len(text) > 200]
            paragraphs[rng.choice(long_ones)] += (added := ADDED.format(number))
            before, saved = screen.editor.typed, save(file, paragraphs)
            shown.append(wait_until(lambda old=before: screen.editor.typed is not old) - saved)
            until_fresh(screen)
            scored.append(time.perf_counter() - saved)
            assert added in screen.editor.text()
    print(f"save to text on screen: {milliseconds(shown)}")
    print(f"save to the whole book's scores: {milliseconds(scored)}, slowest {max(scored):.2f} s")
    print(f"as a share of the first reading: {max(scored) / first:.2%} at most")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["CNSTUDIO_HOME"] = str(Path(temporary) / "home")
        main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else WORDS)
