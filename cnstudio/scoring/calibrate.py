"""Measuring a reference corpus with the models. Each stage resumes where it stopped."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sqlite_utils import Database

from cnstudio.inference.loaded import Models
from cnstudio.inference.side_by_side import counting, side_by_side
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.anchors import choose_anchors
from cnstudio.reference.documents import Document, sample_of
from cnstudio.reference.file import HALF, SINGLE, passage_digest, to_blob
from cnstudio.reference.space import Contents, ReferenceSpace, open_space, read_vectors
from cnstudio.reference.topics import name_topics
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.scoring.forecast import corpus_load, forecast
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.openings import NORM_LENGTHS, measured_lengths, opening

_EMBEDDED_IN_A_COMMIT = 50


def calibrate(
    database: Database, documents: Sequence[Document], models: Models, index_file: Path
) -> Steps[None]:
    """Take a file that lists these documents, and names these models, to a finished corpus."""
    placed = _documents_in(database, "samples WHERE retention IS NOT NULL AND flaws IS NOT NULL")
    sample = sample_of(documents)
    wanted = [number for number in sample if number not in placed]
    yield from _forecast(database, documents, wanted, models)
    measurer = Measurer(models, Cache())
    space = yield from map_corpus(database, documents, measurer, index_file)
    unwritten, finished = deque(wanted), {}

    def measure(number: int) -> Steps[None]:
        own = Measurer(models, Cache())  # so that no document leaves a trace on another
        finished[number] = yield from _measure_openings(
            database, number, documents[number], own, space
        )
        while unwritten and unwritten[0] in finished:  # in order, for the same file every time
            with database.atomic():
                database.table("samples").insert_all(
                    finished.pop(unwritten.popleft()), replace=True
                )

    begun = Progress("Calibrating", len(sample) - len(wanted), len(sample))
    yield from counting([measure(number) for number in wanted], begun)
    yield from derive_norms(database, documents, measurer)


def _forecast(
    database: Database, documents: Sequence[Document], wanted: Sequence[int], models: Models
) -> Steps[None]:
    read, embedded = (_documents_in(database, table) for table in ("samples", "passages"))
    unread = [documents[number].text for number in wanted if number not in read]
    characters = sum(len(each.text) for n, each in enumerate(documents) if n not in embedded)
    yield from forecast(models, (yield from corpus_load(models, unread, characters)))


def map_corpus(
    database: Database, documents: Sequence[Document], measurer: Measurer, index_file: Path
) -> Steps[ReferenceSpace]:
    """The stages whose work grows with the corpus: vectors, anchors, their names, and the index."""
    embedded = _documents_in(database, "passages")
    wanted = [number for number in range(len(documents)) if number not in embedded]
    for start in range(0, len(wanted), _EMBEDDED_IN_A_COMMIT):
        yield Progress("Embedding", len(embedded) + start, len(documents))
        passages = []
        for number in wanted[start : start + _EMBEDDED_IN_A_COMMIT]:
            text = documents[number].text
            passages += [(number, text[slice(*span)]) for span in measurer.passage_spans(text)]
            yield None
        vectors = yield from side_by_side(
            [quietly(measurer.embedding(text)) for _, text in passages]
        )
        rows = [
            (number, passage_digest(text), to_blob(vector, HALF))
            for (number, text), vector in zip(passages, vectors, strict=True)
        ]
        with database.atomic():
            database.conn.executemany(
                "INSERT INTO passages (document, digest, vector) VALUES (?, ?, ?)", rows
            )
    if not database.table("anchors").count:
        anchors = yield from choose_anchors(read_vectors(database.conn))
        with database.atomic():
            database.table("anchors").insert_all(
                {"vector": to_blob(row, SINGLE)} for row in anchors
            )
    contents = Contents(database.conn)
    yield from name_topics(database, contents, documents)
    return (yield from open_space(contents, index_file))


def _documents_in(database: Database, rows: str) -> set[int]:
    return {number for (number,) in database.execute(f"SELECT DISTINCT document FROM {rows}")}


def _measure_openings(
    database: Database, number: int, document: Document, measurer: Measurer, space: ReferenceSpace
) -> Steps[list[dict[str, Any]]]:
    """Each is measured as a draft of that length would be. Only Δ depends on other documents."""
    known = {
        row["words"]: row for row in database.table("samples").rows_where("document = ?", [number])
    }
    samples = []
    for words in measured_lengths(document.text):
        text = opening(document.text, words)
        passages = measurer.passages(text)
        if words not in known:
            surprisals = []
            for passage in passages:
                surprisals.append((yield from measurer.predictions(passage)).surprisals)
            known[words] = {
                "document": number,
                "words": words,
                "flaws": None,
                "dsi": (yield from measurer.dsi(text)),
                "surprisals": to_blob(np.concatenate(surprisals), HALF),
            }
        if words in NORM_LENGTHS and known[words]["flaws"] is None:
            known[words]["flaws"] = yield from measurer.flaws(text)
        placement = yield from measurer.placement(passages, space, document.work)
        samples.append(known[words] | placement._asdict())
    return samples
