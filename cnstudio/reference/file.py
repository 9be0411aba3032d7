"""A corpus on disk: one SQLite file, described in docs/formats.md."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

import filelock
import numpy as np

from cnstudio.errors import UserError, explaining
from cnstudio.locations import RESOURCES, corpora_folder
from cnstudio.metrics import Floats
from cnstudio.store.checksum import is_damaged, unseal
from cnstudio.store.database import Format, open_database, read_database, with_tables

if TYPE_CHECKING:
    from sqlite_utils import Database

DEFAULT_CORPUS = "stories"
STARTER_FOLDER = RESOURCES / "corpora"
SUFFIX = ".cncorpus"
UNFINISHED_SUFFIX = ".unfinished"
# Half precision halves a starter corpus, and moves a cosine by about 0.00001.
HALF = "<f2"
SINGLE = "<f4"
_LOCK_WAIT_SECONDS = 3  # for a build that has just been cancelled
_NOT_A_LETTER = re.compile(r"[\W_]+")

# An earlier version can be read as it is, since only deriving the norms needs `flaws`.
FORMAT = Format(
    "corpus", "corpus", "Import or build it again. For a starter corpus, install the app again."
)


@FORMAT.migration
def create_corpus(database: "Database") -> None:
    database.table("facts").create({"name": str, "value": str}, pk="name")
    database.table("documents").create(
        {
            "id": int,
            "work": int,
            "draw": float,
            "title": str,
            "author": str,
            "source": str,
            "licence": str,
            "date": str,
            "text": str,
        },
        pk="id",
    )
    database.table("passages").create(
        {"id": int, "document": int, "digest": bytes, "vector": bytes},
        pk="id",
        foreign_keys=[("document", "documents", "id")],
    )
    database.table("anchors").create({"id": int, "vector": bytes, "keywords": str}, pk="id")
    database.table("samples").create(
        {
            "document": int,
            "words": int,
            "dsi": float,
            "retention": float,
            "alignment": float,
            "generativity": float,
            "surprisals": bytes,
        },
        pk=("document", "words"),
        foreign_keys=[("document", "documents", "id")],
    )
    database.table("norms").create(
        {"measure": str, "words": int, "scores": bytes}, pk=("measure", "words")
    )


@FORMAT.migration
def add_flaws(database: "Database") -> None:
    database.execute("ALTER TABLE samples ADD COLUMN flaws FLOAT")


def open_corpus(path: Path, *, read_only: bool = True) -> "Database":
    """One that is opened for a change has no checksum until it is sealed again."""
    if read_only:
        return with_tables(read_database(path, FORMAT))
    if path.exists():
        check_undamaged(path)
    database = open_database(path, FORMAT)
    unseal(database.conn)
    return database


def check_undamaged(path: Path) -> None:
    """It reads the whole file, so it comes before scoring, copying or changing, and not listing."""
    with explaining(f"Could not read {path}"):
        if is_damaged(path):
            raise FORMAT.damaged(path)


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """The sole right to change a corpus."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # it holds the user's texts
        lock = path.with_name(f".{path.stem.casefold()}.lock")
        with filelock.FileLock(lock, timeout=_LOCK_WAIT_SECONDS):
            yield
    except filelock.Timeout:
        raise UserError(f"Another CN Studio is working on '{path.stem}'. Wait for it.") from None
    except OSError as error:
        raise UserError(f"Could not write in {path.parent}: {error.strerror}.") from None


def corpus_files(suffix: str = SUFFIX) -> dict[str, Path]:
    """By name in lower case, the starter corpora first."""
    files: dict[str, Path] = {}
    for folder in (STARTER_FOLDER, corpora_folder()):
        for path in sorted(folder.glob(f"[!.]*{suffix}")):
            files.setdefault(path.stem.casefold(), path)
    return files


def corpus_path(name: str) -> Path:
    files = corpus_files()
    if name.casefold() in files:
        return files[name.casefold()]
    if name.casefold() in corpus_files(UNFINISHED_SUFFIX):
        raise UserError(f"The corpus '{name}' is not finished. Resume it first.")
    available = ", ".join(path.stem for path in files.values())
    raise UserError(f"There is no corpus named '{name}'. Available: {available}.")


def read_facts(database: Connection) -> dict[str, Any]:
    rows = database.execute("SELECT name, value FROM facts")
    return {name: json.loads(value) for name, value in rows}


def write_facts(database: "Database", **facts: object) -> None:
    rows = [{"name": name, "value": json.dumps(value)} for name, value in facts.items()]
    database.table("facts").upsert_all(rows, pk="name")


def to_blob(values: Floats, precision: str) -> bytes:
    return values.astype(precision).tobytes()


def from_blob(blob: bytes, precision: str) -> Floats:
    return np.frombuffer(blob, precision).astype(np.float32)


def passage_digest(passage: str) -> bytes:
    """Lets a corpus that holds no text recognise its own, in any case or punctuation."""
    letters = _NOT_A_LETTER.sub("", passage.casefold())
    return hashlib.blake2b((letters or passage).encode(), digest_size=8).digest()
