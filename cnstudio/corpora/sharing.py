"""A corpus as one file, to pass to someone else. It holds data only, and nothing that runs."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from sqlite_utils import Database

from cnstudio.corpora import listing
from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place, write_atomically, write_for_user
from cnstudio.files.decoding import read_file
from cnstudio.inference.catalogue import Role
from cnstudio.inference.installed import is_masked
from cnstudio.reference.file import FORMAT, SUFFIX, changing, check_undamaged, corpus_path
from cnstudio.reference.reference import ReferenceCorpus, reading_corpus
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.scores import EARNED_SURPRISE, OF_THE_GUARD, RANKED, RARE_SHARE
from cnstudio.store.checksum import seal, sealed
from cnstudio.store.database import with_tables

_LIMIT_MEGABYTES = 2000
_MISFITS = """
    SELECT 1 FROM documents WHERE id NOT BETWEEN 0 AND (SELECT count(*) - 1 FROM documents)
        OR typeof(work) != 'integer' OR typeof(draw) != 'real' OR typeof(title) != 'text'
        OR typeof(author) != 'text' OR typeof(date) NOT IN ('text', 'null')
        OR typeof(text) NOT IN ('text', 'null')
        OR typeof(text) != (SELECT typeof(text) FROM documents)
    UNION ALL SELECT 1 FROM anchors WHERE typeof(keywords) != 'text'
    UNION ALL SELECT 1 FROM pragma_foreign_key_check
"""


def export_corpus(name: str, file: Path, *, with_text: bool) -> None:
    if file.suffix.lower() != SUFFIX:
        raise UserError(f"Cannot write {file}: end its name in {SUFFIX}.")
    source = corpus_path(name)
    if file.exists() and file.samefile(source):
        raise UserError(f"{file} is the corpus itself. Export it to another folder.")
    check_undamaged(source)
    data = read_file(source, _LIMIT_MEGABYTES)
    if not with_text:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            copy.deserialize(data)
            copy.executescript(
                "PRAGMA secure_delete = ON;"
                # A title that is only the text's opening is text too.
                "UPDATE documents SET title = 'Document ' || (id + 1)"
                " WHERE text IS NOT NULL AND title LIKE '%…';"
                "UPDATE documents SET text = NULL; VACUUM"
            )
            data = sealed(copy.serialize())
    write_for_user(file, data)


def import_corpus(file: Path, name: str) -> listing.Summary:
    listing.check_new_name(name)
    data = read_file(file, _LIMIT_MEGABYTES)
    if not data.startswith(b"SQLite format 3"):
        raise UserError(f"{file} is damaged, or is not a CN Studio corpus.")
    target = listing.own_path(name)
    with (
        changing(target),
        tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder,
    ):
        write_atomically(copy := Path(folder, file.name), data)
        try:
            _check(copy)
        except UserError as error:
            raise UserError(str(error).replace(str(copy), str(file))) from None
        seal(copy)  # one from the first release has no checksum
        move_into_place(copy, target)
    return listing.summarise(target)


def _check(path: Path) -> None:
    """It must have our tables and no others, and so no view or trigger, before a row is read."""
    check_undamaged(path)
    schema = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
    with reading_corpus(path) as database, Database(memory=True, execute_plugins=False) as empty:
        later = [migration.name for migration in FORMAT.migrations.pending(with_tables(database))]
        FORMAT.migrations.apply(empty, stop_before=later[0] if later else None)
        if database.execute(schema).fetchall() != empty.execute(schema).fetchall():
            raise UserError(f"{path} holds more, or less, than a CN Studio corpus does.")
        is_whole = database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        corpus = ReferenceCorpus(path)
        norms, contents = corpus.norms, corpus.contents
        names = [*RANKED, EARNED_SURPRISE, *([RARE_SHARE] if corpus.method == METHOD else [])]
        if is_masked(corpus.models[Role.LANGUAGE]):
            names = [name for name in names if name not in OF_THE_GUARD]
        numbers = [
            contents.vectors @ contents.anchors.T,
            *(norms.scores_near(name, n) for name in names for n in norms.lengths),
        ]
        if not (
            is_whole
            and not database.execute(_MISFITS).fetchone()
            and 0 < corpus.perplexity_base < corpus.perplexity_ceiling < np.inf
            and all(np.isfinite(each).all() for each in numbers)
            and not listing.summarise(path).problem
        ):
            raise ValueError("reported as damage")
