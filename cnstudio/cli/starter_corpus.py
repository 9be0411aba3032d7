"""For contributors: measure a starter corpus from its source tables."""

import argparse
import csv
import shutil
from collections.abc import Iterator
from pathlib import Path

from cnstudio.cli.console import ProgressLine, run_command
from cnstudio.corpora.build import Plan, carry_out
from cnstudio.inference.loaded import Models
from cnstudio.reference.documents import Document, with_draws
from cnstudio.reference.file import STARTER_FOLDER, SUFFIX, UNFINISHED_SUFFIX
from cnstudio.text.normalise import normalise


def _rows(file: Path) -> Iterator[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines)


def read_fiction(folder: Path) -> list[Document]:
    works: dict[tuple[str, str], int] = {}
    return with_draws(
        [
            Document(
                text=normalise(row["text"]).text,
                work=works.setdefault((row["title"], row["author"]), len(works)),
                title=row["title"],
                author=row["author"],
                source=row.get("source", "Standard Ebooks"),
                licence=row.get("licence", "US public domain"),
            )
            for name in ("fiction-passages.csv", "very-short-stories.csv")
            for row in _rows(folder / name)
        ]
    )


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
            for number, row in enumerate(_rows(folder / "ml-abstracts.csv"))
        ]
    )


STARTERS = {
    "fiction": (
        read_fiction,
        "passages of short fiction, mostly from before 1960, fables and children's stories",
        "Measured from Standard Ebooks editions and fables that are in the public domain in the "
        "USA, and from stories of Pratham Books and African Storybook (CC BY).",
    ),
    "ml-abstracts": (
        read_abstracts,
        "cross-listed machine-learning abstracts from arXiv, up to 2019",
        "Measured from arXiv metadata (CC0), as collected in Geiger (2020), ArXiV Archive.",
    ),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=STARTERS)
    parser.add_argument("data", type=Path, help="the folder that holds the source tables")
    parser.add_argument(
        "--norms-only",
        action="store_true",
        help="after a change to the guard: derive the norms from the stored measurements",
    )
    arguments = parser.parse_args()
    read, description, credit = STARTERS[arguments.name]
    target, models = STARTER_FOLDER / f"{arguments.name}{SUFFIX}", Models()
    facts = {"description": description, "notes": [credit]}
    plan = Plan(read(arguments.data), models.identities, facts, keeps_text=False)
    if (
        arguments.norms_only
    ):  # as an unfinished build of the same plan, with nothing left to measure
        shutil.copy(target, target.with_suffix(UNFINISHED_SUFFIX))
    with ProgressLine() as line:
        for update in carry_out(plan, target, models):
            line.update(update)
    return 0


if __name__ == "__main__":
    raise SystemExit(run_command(main))
