"""Bringing a corpus up to the current guard. BERT reads it again, and no other model does."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place
from cnstudio.inference.side_by_side import counting
from cnstudio.progress import Progress, Steps, finish
from cnstudio.reference.documents import Document
from cnstudio.reference.file import changing, open_corpus
from cnstudio.reference.reference import ReferenceCorpus, reading_corpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.scoring.formulas import EARLIER_METHODS
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.openings import NORM_LENGTHS, opening
from cnstudio.store.checksum import seal
from cnstudio.store.database import delete_database

# For each opening that has been read: its document's text and its length in words.
Flaws = dict[tuple[str, int], float]


def needs_renewing(corpus: ReferenceCorpus) -> bool:
    """One that holds no text is left as it is, since the guard reads words."""
    return corpus.method in EARLIER_METHODS and corpus.has_text


def renew(
    path: Path, documents: Sequence[Document], measurer: Measurer, known: Flaws
) -> Steps[None]:
    """It may be dropped at any step, and goes on from `known`."""
    with reading_corpus(path) as database:
        sampled = database.execute("SELECT document, words FROM samples ORDER BY 1, 2").fetchall()
    wanted = {
        (number, words): (documents[number].text, words)
        for number, words in sampled
        if words in NORM_LENGTHS
    }
    texts = defaultdict(list)
    for text, words in set(wanted.values()) - known.keys():
        texts[text].append(words)

    def read(text: str) -> Steps[None]:
        own = Measurer(measurer.models, Cache())
        for words in sorted(texts[text]):
            known[text, words] = yield from own.flaws(opening(text, words))

    every = len({text for text, _ in wanted.values()})
    begun = Progress("Bringing the corpus up to date", every - len(texts), every)
    yield from counting([read(text) for text in texts], begun)
    rows = [(known[key], *sample) for sample, key in wanted.items()]
    with changing(path):  # with no step inside, or a paused job would lock out the next
        _replace_norms(path, documents, measurer, rows)
    known.clear()


def _replace_norms(
    path: Path,
    documents: Sequence[Document],
    measurer: Measurer,
    flaws: Sequence[tuple[float, int, int]],
) -> None:
    """The corpus is replaced at one stroke, since it may be open elsewhere."""
    copy = path.with_name(f".{path.stem}.renewed")
    delete_database(copy)
    try:
        shutil.copy(path, copy)
        with closing(open_corpus(copy, read_only=False)) as database:
            with database.atomic():
                update = "UPDATE samples SET flaws = ? WHERE document = ? AND words = ?"
                database.conn.executemany(update, flaws)
            finish(derive_norms(database, documents, measurer))
        seal(copy)
        move_into_place(copy, path)
    except sqlite3.Error as error:
        raise UserError(f"Could not bring the corpus {path} up to date: {error}.") from None
    finally:
        delete_database(copy)
