"""From saving one edited paragraph of a linked 80,000-word Word file to the whole book's scores.

python -m tests.benchmarks.linked_book [WORDS]

A first reading takes a quarter of an hour, so the book's saved measurements are simulated from
those of one passage. Its scores then mean nothing, but a save costs the same: the real models read
what it changes, and the real window takes it in. Each save adds a sentence to a paragraph's end,
where it may move the cuts between passages. The last two columns are processor time.
"""

import os
import random
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil

from cnstudio.files.documents import read_styled, write_document
from cnstudio.files.documents.styled import ITALIC, Styled
from cnstudio.inference.language_model import Predictions, Reader, tokenise
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.jobs import scorers_in
from cnstudio.worker.state import WorkerState
from cnstudio.write.drafts import measurements
from cnstudio.write.drafts.library import Library
from cnstudio.write.session import DraftSession
from tests.benchmarks.window import manuscript, opened, pause, until_fresh, wait_until
from tests.support import STORY

WORDS = 80_000
SAVES = 6
ADDED = " Then door number {} opened, and nobody at all came in."
IDLE_SHARE = 0.1  # of one core


def save(file, paragraphs):
    """As Word does, by a rename. A few words of each paragraph are in italics."""
    parts = (Styled(text, bytes(20) + bytes([ITALIC]) * 12) for text in paragraphs)
    write_document(hidden := file.with_name(".saving.docx"), Styled.joined(parts, "\u2029"))
    hidden.replace(file)


def simulate_first_reading(text, file):
    scorers = scorers_in(WorkerState())
    corpus = scorers.corpus(DEFAULT_CORPUS)
    models = scorers.models_of(corpus)
    rows = finish(models.reader().predictions(tokenise(models.language, STORY).ids)).rows
    vector, parts = models.passage_encoder.embed(STORY), []
    finish(models.word_encoder.encode([ADDED], parts.append))

    def predictions(reader, ids):
        yield None
        return Predictions(np.resize(rows, (len(ids), rows.shape[1])))

    def encode(sentences, keep):
        yield None
        for number in range(len(sentences)):
            keep(parts[0]._replace(sentence=number))

    with (
        patch.object(Reader, "predictions", predictions),
        patch.object(models.word_encoder, "encode", encode),
        patch.object(models.passage_encoder, "embed", lambda _: vector),
    ):
        session = DraftSession(models, corpus, file)
        finish(session.outliner.steps(session.layout(text), 0))
        finish(session.background.steps(text))
        finish(session.notes.steps(session.layout(text)))
        measurements.apply(finish(session.unsaved(text)))


def processor_seconds():
    """Of the window, and of its worker."""
    own = psutil.Process()
    return np.array([sum(sum(p.cpu_times()[:2]) for p in each) for each in ([own], own.children())])


def until_idle():
    """A writer saves less often than the outline and the notes take to catch up."""
    while True:
        before = processor_seconds()
        pause(1000)
        if (processor_seconds() - before)[1] < IDLE_SHARE:
            return


def main(folder, words):
    rng, file = random.Random(0), folder / "book.docx"
    save(file, paragraphs := manuscript(words).split("\u2029"))
    with closing(Library(folder / "home")) as library:
        draft = library.open(library.sources.take_in(file, read_styled(file).text, link=True))
        simulate_first_reading(draft.body, library.measurements_file(draft.id))
    with opened(folder / "home") as window:
        screen = window.write
        until_fresh(screen)
        print(f"{screen.editor.word_count():,} words")
        print(
            "| Words in the paragraph | Text on screen | Scores | Window's work | Worker's work |"
        )
        long_ones = [number for number, text in enumerate(paragraphs) if len(text) > 200]
        for number, place in enumerate(rng.sample(long_ones, SAVES)):
            until_idle()
            paragraphs[place] += (added := ADDED.format(number))
            before = screen.editor.typed
            save(file, paragraphs)
            saved, used = time.perf_counter(), processor_seconds()
            shown = wait_until(lambda old=before: screen.editor.typed is not old) - saved
            until_fresh(screen)
            times = shown, time.perf_counter() - saved, *(processor_seconds() - used)
            assert added in screen.editor.text()
            print(f"| {len(paragraphs[place].split())} |", *(f"{each:.2f} s |" for each in times))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["CNSTUDIO_HOME"] = str(Path(temporary) / "home")
        main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else WORDS)
