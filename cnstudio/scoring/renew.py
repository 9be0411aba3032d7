"""Bringing a corpus up to the current guard, from the measurements that it keeps."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place
from cnstudio.inference.loaded import Models
from cnstudio.progress import Steps, finish
from cnstudio.reference.documents import Document, read_documents
from cnstudio.reference.file import changing, open_corpus
from cnstudio.reference.reference import ReferenceCorpus, reading_corpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.scoring.formulas import EARLIER_METHODS
from cnstudio.scoring.measure import Measurer
from cnstudio.store.database import delete_database


def open_renewed(path: Path, models: Models) -> ReferenceCorpus:
    """No model is run. One that holds no text is left as it is, since the guard reads words."""
    corpus = ReferenceCorpus(path)
    if corpus.method not in EARLIER_METHODS or not corpus.has_text:
        return corpus
    with changing(path):
        with reading_corpus(path) as database:
            documents = read_documents(database)
        finish(renew_norms(path, documents, models.using(corpus.models)))
    return ReferenceCorpus(path)


def renew_norms(path: Path, documents: Sequence[Document], models: Models) -> Steps[None]:
    """The corpus is replaced at one stroke, since it may be open elsewhere."""
    copy = path.with_name(f".{path.stem}.renewed")
    delete_database(copy)
    try:
        shutil.copy(path, copy)
        with closing(open_corpus(copy, read_only=False)) as database:
            yield from derive_norms(database, documents, Measurer(models, Cache()))
        move_into_place(copy, path)
    except sqlite3.Error as error:
        raise UserError(f"Could not bring the corpus {path} up to date: {error}.") from None
    finally:
        delete_database(copy)
