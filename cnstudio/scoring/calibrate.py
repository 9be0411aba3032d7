"""Measuring a reference corpus with the models. Each stage resumes where it stopped."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sqlite_utils import Database

from cnstudio.inference.loaded import Models
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.anchors import choose_anchors
from cnstudio.reference.documents import Document, sample_of
from cnstudio.reference.file import HALF, SINGLE, passage_digest, to_blob
from cnstudio.reference.space import Contents, ReferenceSpace, open_space, read_vectors
from cnstudio.reference.topics import name_topics
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.openings import NORM_LENGTHS, measured_lengths, opening

_EMBEDDED_IN_A_COMMIT = 50


def calibrate(
    database: Database, documents: Sequence[Document], models: Models, index_file: Path
) -> Steps[None]:
    """Take a file that lists these documents, and names these models, to a finished corpus."""
    measurer = Measurer(models, Cache())
    space = yield from map_corpus(database, documents, measurer, index_file)
    placed = _documents_in(database, "samples WHERE retention IS NOT NULL AND flaws IS NOT NULL")
    sample = sample_of(documents)
    wanted = [number for number in sample if number not in placed]
    for done, number in enumerate(wanted, len(sample) - len(wanted)):
        yield Progress("Calibrating", done, len(sample))
        yield from quietly(_measure_openings(database, number, documents[number], measurer, space))
    yield from derive_norms(database, documents, measurer)


def map_corpus(
    database: Database, documents: Sequence[Document], measurer: Measurer, index_file: Path
) -> Steps[ReferenceSpace]:
    """The stages whose work grows with the corpus: vectors, anchors, their names, and the index."""
    embedded = _documents_in(database, "passages")
    wanted = [number for number in range(len(documents)) if number not in embedded]
    for start in range(0, len(wanted), _EMBEDDED_IN_A_COMMIT):
        yield Progress("Embedding", len(embedded) + start, len(documents))
        rows = []
        for number in wanted[start : start + _EMBEDDED_IN_A_COMMIT]:
            text = documents[number].text
            for passage in (text[slice(*span)] for span in measurer.passage_spans(text)):
                vector = measurer.models.passage_encoder.embed(passage)
                rows.append((number, passage_digest(passage), to_blob(vector, HALF)))
                yield None
        with database.atomic():
            database.conn.executemany(
                "INSERT INTO passages (document, digest, vector) VALUES (?, ?, ?)", rows
            )
    if not database.table("anchors").count:
        anchors = yield from choose_anchors(read_vectors(database))
        with database.atomic():
            database.table("anchors").insert_all(
                {"vector": to_blob(row, SINGLE)} for row in anchors
            )
    contents = Contents(database)
    yield from name_topics(database, contents, documents)
    return (yield from open_space(contents, index_file))


def _documents_in(database: Database, rows: str) -> set[int]:
    return {number for (number,) in database.execute(f"SELECT DISTINCT document FROM {rows}")}


def _measure_openings(
    database: Database, number: int, document: Document, measurer: Measurer, space: ReferenceSpace
) -> Steps[None]:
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
    with database.atomic():
        database.table("samples").insert_all(samples, replace=True)
