"""The documents of each starter corpus, from the source tables that CONTRIBUTING.md lists."""

import csv
import hashlib
import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cnstudio.reference.documents import Document, with_draws
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

Row = dict[str, str]

STORY_TABLES = (
    "personal-stories.csv",
    "web-fiction.csv",
    "fiction-passages.csv",
    "very-short-stories.csv",
)
_STORIES_FROM_A_TABLE = 880
# Each table gives the norms as many texts under 190 words, under 230, and longer. Otherwise the
# norms for long texts would be those of the one table that has many.
_LENGTH_BANDS = (190, 230)
_SAMPLED_IN_A_BAND = (100, 60, 90)
_HELD_OUT_ONE_IN = 7


def read_rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def work_of(row: Row) -> str:
    """Personal stories that tell one event are one work."""
    return f"event {row['event']}" if "event" in row else f"{row['title']} by {row['author']}"


def is_held_out(row: Row) -> bool:
    """Some works stay out of `stories`, for the benchmarks."""
    return hashlib.sha256(work_of(row).encode()).digest()[0] % _HELD_OUT_ONE_IN == 0


def _stories(rows: Sequence[Row]) -> list[Document]:
    works: dict[str, int] = {}
    return [
        Document(
            text=normalise(row["text"]).text,
            work=works.setdefault(work_of(row), len(works)),
            title=row["title"],
            author=row.get("author", ""),
            source=row.get("source", "Standard Ebooks"),
            licence=row.get("licence", "US public domain"),
        )
        for row in rows
    ]


def read_stories(folder: Path) -> list[Document]:
    rng = random.Random(0)
    sampled: list[Row] = []
    others: list[Row] = []
    for table in STORY_TABLES:
        rows = [row for row in read_rows(folder / table) if not is_held_out(row)]
        found: Counter[int] = Counter()
        rest: list[Row] = []
        for row in rng.sample(rows, len(rows)):
            band = bisect(_LENGTH_BANDS, count_words(normalise(row["text"]).text))
            found[band] += 1
            (sampled if found[band] <= _SAMPLED_IN_A_BAND[band] else rest).append(row)
        others += rest[: _STORIES_FROM_A_TABLE - (len(rows) - len(rest))]
    documents = _stories([*rng.sample(sampled, len(sampled)), *rng.sample(others, len(others))])
    return [replace(each, draw=(n + 0.5) / len(documents)) for n, each in enumerate(documents)]


def read_fiction(folder: Path) -> list[Document]:
    tables = ("fiction-passages.csv", "very-short-stories.csv")
    return with_draws(_stories([row for table in tables for row in read_rows(folder / table)]))


def read_abstracts(folder: Path) -> list[Document]:
    return with_draws(
        [
            Document(
                text=normalise(row["abstract"]).text,
                work=number,
                title=row["title"],
                source=f"arXiv:{row['arxiv_id']}",
                licence="CC0",
                date=row["year"],
            )
            for number, row in enumerate(read_rows(folder / "ml-abstracts.csv"))
        ]
    )


class Starter(NamedTuple):
    read: Callable[[Path], list[Document]]
    description: str
    credit: str


STARTERS = {
    "stories": Starter(
        read_stories,
        "personal stories, web fiction, published short fiction, fables and children's stories",
        "Measured in equal parts from Hippocorpus (Sap et al., 2020; O-UDA 1.0), from tales of the "
        "SCP wiki (CC BY-SA 3.0), from Standard Ebooks editions that are in the public domain in "
        "the USA, and from public-domain fables with stories of Pratham Books and African "
        "Storybook (CC BY).",
    ),
    "fiction": Starter(
        read_fiction,
        "passages of short fiction, mostly from before 1960, fables and children's stories",
        "Measured from Standard Ebooks editions and fables that are in the public domain in the "
        "USA, and from stories of Pratham Books and African Storybook (CC BY).",
    ),
    "ml-abstracts": Starter(
        read_abstracts,
        "cross-listed machine-learning abstracts from arXiv, up to 2019",
        "Measured from arXiv metadata (CC0), as collected in Geiger (2020), ArXiV Archive.",
    ),
}
