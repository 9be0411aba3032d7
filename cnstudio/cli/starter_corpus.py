"""For contributors: measure the starter corpus `fiction` from its two source tables."""

import argparse
import csv
import shutil
from contextlib import closing
from pathlib import Path

from cnstudio.cli.console import ProgressLine, run_command
from cnstudio.corpus.file import STARTER_FOLDER, SUFFIX, open_corpus, write_facts
from cnstudio.corpus.topics import name_topics
from cnstudio.inference.loaded import Models
from cnstudio.scoring.calibrate import ReferenceText, measure_corpus
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.text.normalise import normalise

_TABLES = ("fiction-passages.csv", "very-short-stories.csv")
_SAMPLE_SIZE = 1000
_DESCRIPTION = "passages of short fiction, mostly from before 1960, fables and children's stories"
_CREDIT = (
    "Measured from Standard Ebooks editions and fables that are in the public domain in the USA, "
    "and from stories of Pratham Books and African Storybook (CC BY). "
    "The table `documents` names each text's author, source and licence."
)


def read_fiction(folder: Path) -> list[ReferenceText]:
    works: dict[tuple[str, str], int] = {}
    texts: list[ReferenceText] = []
    for name in _TABLES:
        with (folder / name).open(encoding="utf-8", newline="") as file:
            texts += (
                ReferenceText(
                    text=normalise(row["text"]).text,
                    work=works.setdefault((row["title"], row["author"]), len(works)),
                    title=row["title"],
                    author=row["author"],
                    source=row.get("source", "Standard Ebooks"),
                    licence=row.get("licence", "US public domain"),
                )
                for row in csv.DictReader(file)
            )
    return texts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {' and '.join(_TABLES)}")
    parser.add_argument(
        "--norms-only",
        action="store_true",
        help="after a change to the guard: derive the norms from the stored measurements",
    )
    arguments = parser.parse_args()
    texts, models = read_fiction(arguments.data), Models()
    target = STARTER_FOLDER / f"fiction{SUFFIX}"
    unfinished = target.with_suffix(".unfinished")  # a stopped run resumes from it
    if arguments.norms_only:
        shutil.copy(target, unfinished)
    with closing(open_corpus(unfinished, read_only=False)) as database, ProgressLine() as line:
        if not arguments.norms_only:
            for progress in measure_corpus(database, texts, models, _SAMPLE_SIZE):
                line.show(progress)
        derive_norms(database, texts, models)
        name_topics(database, [reference.text for reference in texts])
        write_facts(database, description=_DESCRIPTION, credit=_CREDIT)
        database.vacuum()
    unfinished.replace(target)
    return 0


if __name__ == "__main__":
    raise SystemExit(run_command(main))
