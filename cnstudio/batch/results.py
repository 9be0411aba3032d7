"""A batch's results as a table: the input's columns as typed, and then the scores."""

from bisect import bisect_left
from pathlib import Path
from statistics import fmean

from cnstudio.batch.batch import Batch
from cnstudio.files.cells import Cell
from cnstudio.files.export import distinct_name
from cnstudio.scoring.columns import (
    LEADING_COLUMNS,
    PROVENANCE_COLUMNS,
    provenance_cells,
    rounded,
    score_cells,
)
from cnstudio.scoring.scores import SENSELESS, Scores, Status

FAST_DSI = "dsi_fast"
RANKABLE = ("guarded_cn", "dsi", "cn", "surprise_rank", "coherence", "predicted_rating")


class Results:
    def __init__(self, batch: Batch, rank_by: str | None = None) -> None:
        self.batch = batch
        self.rank_by = rank_by
        self.ranks: list[int | None] = [None] * len(batch.scores)
        static = [f"dsi_{Path(file.name.removesuffix('.gz')).stem}" for file in batch.word_vectors]
        self.added = [
            *LEADING_COLUMNS,
            "rating_basis",
            *static,
            *(["dsi_static_mean"] if len(static) > 1 else []),
            *(["rank"] if rank_by else []),
            *PROVENANCE_COLUMNS,
        ]
        self.columns = list(batch.table.columns)
        # `dsi` always means the paper's number.
        self._titles = [
            FAST_DSI if batch.is_fast and name == "dsi" else name for name in self.added
        ]
        for title in self._titles:
            self.columns.append(distinct_name(title, self.columns))

    @property
    def renamed(self) -> str:
        """A note, if an input column has the name of a score."""
        pairs = zip(self._titles, self.columns[-len(self.added) :], strict=True)
        changes = ", ".join(f"{name} is in {given}" for name, given in pairs if name != given)
        return changes and f"The input's own columns are kept, so the new {changes}."

    def rank(self) -> None:
        """1 is the highest, and equals share a rank. Nonsense has none, however well it scores."""
        values = [self._ranked_value(scores) for scores in self.batch.scores]
        order = sorted(-value for value in values if value is not None)
        self.ranks = [None if value is None else bisect_left(order, -value) + 1 for value in values]

    def row(self, number: int) -> list[Cell]:
        scores = self.batch.scores[number]
        static = [each[number] for each in self.batch.static] or [None] * len(
            self.batch.word_vectors
        )
        if len(static) > 1:
            known = [each for each in static if each is not None]
            static.append(fmean(known) if len(known) == len(static) else None)
        return [
            *self.batch.table.rows[number],
            *score_cells(scores),
            rounded(scores.rating_basis if scores else None),
            *map(rounded, static),
            *([self.ranks[number]] if self.rank_by else []),
            *provenance_cells(scores),
        ]

    def rows(self) -> list[list[Cell]]:
        self.rank()
        return [self.row(number) for number in range(len(self.batch.scores))]

    def _ranked_value(self, scores: Scores | None) -> float | None:
        if (
            not (self.rank_by and scores and scores.status is Status.OK)
            or scores.verdict in SENSELESS
        ):
            return None
        value = rounded(getattr(scores, self.rank_by))
        return value if isinstance(value, float) else None
