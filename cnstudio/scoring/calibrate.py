"""Measuring a reference corpus with the models. Each stage resumes where it stopped."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sqlite_utils import Database

from cnstudio.corpus.anchors import choose_anchors
from cnstudio.corpus.file import HALF, SINGLE, from_blob, passage_digest, to_blob, write_facts
from cnstudio.corpus.space import ReferenceSpace
from cnstudio.inference.loaded import Models
from cnstudio.locations import index_folder
from cnstudio.metrics import unit_rows
from cnstudio.progress import Progress, finish
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.measure import Measurer
from cnstudio.text.normalise import TEXT_VERSION
from cnstudio.text.words import word_spans

# Denser where texts begin to need a second passage, since scores shift there.
NORM_LENGTHS = (10, 15, 22, 33, 50, 75, 110, 150, 190, 230)


@dataclass(frozen=True)
class ReferenceText:
    text: str  # normalised
    work: int  # shared by all the documents that come from one story
    title: str
    author: str
    source: str
    licence: str


def opening(text: str, words: int) -> str:
    """The first `words` words, or the whole text if it has no more."""
    spans = word_spans(text)
    return text if words >= len(spans) else text[: spans[words - 1][1]]


def measure_corpus(
    database: Database, texts: Sequence[ReferenceText], models: Models, sample_size: int
) -> Iterator[Progress]:
    """Embed every text, choose anchors, and measure a seeded sample at each length."""
    write_facts(database, models=models.identities, text_version=TEXT_VERSION)
    cache = MemoryCache()
    measurer = Measurer(models, cache, lane="calibration")
    for number in range(database.table("documents").count, len(texts)):
        yield Progress("Embedding", number, len(texts))
        _embed(database, number, texts[number], measurer)
    if not database.table("anchors").count:
        _add_anchors(database)
    space = ReferenceSpace(database, index_folder())
    measured = {row["document"] for row in database.query("SELECT DISTINCT document FROM samples")}
    sample = random.Random(0).sample(range(len(texts)), len(texts))[:sample_size]
    for done, number in enumerate(sample):
        if number not in measured:
            yield Progress("Measuring", done, len(sample))
            _measure_openings(database, number, texts[number], measurer, space)
            cache.trim()


def _embed(database: Database, number: int, reference: ReferenceText, measurer: Measurer) -> None:
    passages = [
        {
            "document": number,
            "digest": passage_digest(passage.text),
            "vector": to_blob(measurer.models.passage_encoder.embed(passage.text), HALF),
        }
        for passage in measurer.passages(reference.text)
    ]
    credit = {name: value for name, value in vars(reference).items() if name != "text"}
    with database.atomic():
        database.table("documents").insert({"id": number, **credit})
        database.table("passages").insert_all(passages)


def _add_anchors(database: Database) -> None:
    vectors = np.stack([from_blob(row["vector"], HALF) for row in database.table("passages").rows])
    anchors = choose_anchors(unit_rows(vectors))
    with database.atomic():
        database.table("anchors").insert_all({"vector": to_blob(row, SINGLE)} for row in anchors)


def _measure_openings(
    database: Database,
    number: int,
    reference: ReferenceText,
    measurer: Measurer,
    space: ReferenceSpace,
) -> None:
    """Each opening is measured as a draft of that length would be, and then the whole text."""
    whole = len(word_spans(reference.text))
    samples = []
    for words in [*(length for length in NORM_LENGTHS if length < whole), whole]:
        text = opening(reference.text, words)
        passages = measurer.passages(text)
        surprisals = [finish(measurer.predictions(passage)).surprisals for passage in passages]
        samples.append(
            {
                "document": number,
                "words": words,
                "dsi": finish(measurer.dsi(text)),
                **finish(measurer.placement(passages, space, reference.work))._asdict(),
                "surprisals": to_blob(np.concatenate(surprisals), HALF),
            }
        )
    with database.atomic():
        database.table("samples").insert_all(samples)
