"""Flipping one bit of a library that has work newer than its backup, and seeing what is left."""

import random
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import replace

from cnstudio.files.documents.styled import Styled
from cnstudio.write.drafts.library import Library
from cnstudio.write.drafts.schema import LIBRARY_FILE
from cnstudio.write.drafts.seals import SEALED_TABLES
from tests.support import STORY, long_text

HARMLESS = "harmless: every row is as it was"
WHOLE = "recovered with a message: every draft and snapshot has its text"
ONE_LETTER = "recovered with a message: the newest text is kept with the flipped letter"
FROM_BACKUP = "recovered with a message: some work since the backup is not carried over"


def flip_bits(folder, count, seed=0):
    """Half fall anywhere, and half outside the texts and the empty space, where more can break."""
    original, home = folder / "original", folder / "home"
    backed_up, rows, texts = _make(original)
    whole, rng = (original / LIBRARY_FILE).read_bytes(), random.Random(seed)
    prose = " ".join(texts).encode()
    pairs = {prose[n : n + 8] for n in range(len(prose))}
    structure = [n for n, byte in enumerate(whole) if byte and whole[n : n + 8] not in pairs]
    outcomes = Counter()
    for number in range(count):
        damaged, at = bytearray(whole), rng.choice(structure if number % 2 else range(len(whole)))
        damaged[at] ^= 1 << rng.randrange(8)
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(original, home)
        (home / LIBRARY_FILE).write_bytes(damaged)
        try:
            outcomes[_outcome(home, backed_up, rows, texts)] += 1
        except Exception as error:
            outcomes[f"FAILED at byte {at}: {error!r}"] += 1
    return outcomes


def _make(folder):
    with closing(Library(folder)) as library:
        library.create(long_text(30), "novel")
        poem = library.create("An early poem, of a line or two.", "poem")
        library.sources.take_in(folder / "bees.docx", Styled(STORY, b"\0\1\1\2"), link=True)
        library.dismiss_note(poem.id, "echo line")
        library.remember("zoom", 120)
        library.storage.back_up()
        backed_up = _texts(library)
        library.history.take(poem.id, Styled("A poem in between.", b"\1"), "Sent to Ines")
        library.save(replace(poem, body="A later poem, which is the better.", emphasis=b"\2\2"))
        library.create("Newest of all, and in no backup.", "note")
        library.set_own_words(["Marit"])
        return backed_up, _rows(library), _texts(library)


def _rows(library):
    return [library.storage.execute(f"SELECT * FROM {table}") for table in SEALED_TABLES]


def _texts(library):
    """Each text, and how often it is there, as a draft or as a snapshot."""
    numbers = [number for (number,) in library.storage.execute("SELECT id FROM drafts")]
    return Counter(text for number in numbers for text in library.history.every_version(number))


def _outcome(home, backed_up, rows, texts):
    with closing(Library(home)) as library:
        found, notice = _texts(library), library.storage.recovery_notice
        assert notice or _rows(library) == rows, "changed without a word"
        assert set(backed_up) <= set(found), "lost what the backup had"
        entries = library.entries()
        for entry in entries:
            draft = library.open(entry.id)
            library.save(replace(draft, body=f"{draft.body} More."))
        library.storage.back_up()  # which checks all of it
    strange = set(found) - set(texts)
    assert not strange or any("(damaged)" in entry.title for entry in entries), "passed for text"
    if not notice:
        return HARMLESS
    return ONE_LETTER if strange else FROM_BACKUP if texts - found else WHOLE
