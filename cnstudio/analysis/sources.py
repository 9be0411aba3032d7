"""Where data comes from, and so where its ratings are kept and its exports are logged."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from cnstudio.analysis.cells import fold, quoted
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.rating.blinding import (
    Mark,
    Ratings,
    next_texts,
    row_codes,
    texts_for,
    with_ratings,
)
from cnstudio.analysis.rating.scales import Assignment
from cnstudio.analysis.rating.sheets import check_new_sheet, read_sheet, write_sheet
from cnstudio.analysis.rating.store import store_ratings, stored_ratings
from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.export import check_exportable, check_writable, export_table
from cnstudio.scoring.predicted_rating.file import SUFFIX


class Source:
    """A table, which is only ever read."""

    def __init__(self, path: Path, unrated: Dataset) -> None:
        self.path = path
        self.unrated = unrated
        self.codes = row_codes(unrated) if unrated.text_column else []

    def dataset(self) -> Dataset:
        return with_ratings(self.unrated, self.ratings())

    def ratings(self) -> Ratings:
        return stored_ratings(set(self.codes)) if self.codes else {}

    def keep(self, changes: Mapping[Mark, float | None]) -> None:
        store_ratings(changes)

    def exporting(self, path: Path | None, kind: str) -> AbstractContextManager[None]:
        """Write within it a file that will hold participants' data. No path is standard output."""
        return nullcontext()

    def texts_to_rate(self, task: Assignment) -> dict[str, str]:
        """By code."""
        if task.how_many is None:
            return texts_for(self.unrated, task.judge)
        return next_texts(
            self.unrated, task.judge, task.scales[0].key, self.ratings(), task.how_many
        )

    def write_sheet(self, path: Path, task: Assignment) -> int:
        """Returns how many texts it holds."""
        check_new_sheet(path)
        texts = self.texts_to_rate(task)
        with self.exporting(path, "rating sheet"):
            write_sheet(path, texts, task.judge, task.scales)
        return len(texts)

    def read_sheets(self, paths: Sequence[Path]) -> list[str]:
        """All of them or none. Returns what to tell the user."""
        known, codes = self.ratings(), set(row_codes(self.unrated)) - {""}
        changes: Ratings = {}
        notes = []
        for path in paths:
            ratings, told = read_sheet(path, codes, known | changes)
            changes |= ratings
            notes += told
        self.keep(changes)
        return notes

    def remove_judge(self, name: str) -> int:
        """Returns how many ratings were theirs."""
        theirs = [mark for mark in self.ratings() if fold(mark.judge) == fold(name)]
        if not theirs:
            raise UserError(f"No judge named {quoted(name)} has rated these texts.")
        self.keep(dict.fromkeys(theirs))
        return len(theirs)

    def export(self, path: Path, dataset: Dataset) -> None:
        """`dataset` is this table with its ratings, and perhaps with predicted ones."""
        check_exportable(path, dataset.rows, [self.path])
        with self.exporting(path, "table with ratings"):
            export_table(path, dataset.columns, dataset.rows)

    def check_model_file(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            raise UserError(f"Cannot write {path}: end a rating model's name in {SUFFIX}.")
        check_writable(path)

    def save_model(self, path: Path, content: bytes) -> None:
        self.check_model_file(path)
        with self.exporting(path, "rating model"):
            write_for_user(path, content)


def exporting_from(source: Source | None, path: Path, kind: str) -> AbstractContextManager[None]:
    return source.exporting(path, kind) if source else nullcontext()
