"""Scores as the cells of a table."""

from dataclasses import fields

from cnstudio.files.cells import Cell
from cnstudio.scoring.scores import RANKED, Provenance, Scores

_SCORES = (
    "words",
    "guarded_cn",
    "verdict",
    "sense",
    "surprise_rank",
    "dsi",
    "cn",
    "perplexity",
    "surprise",
    "retention",
    "alignment",
    "generativity",
    "coherence",
    "status",
)
_RATING = ("predicted_rating", "predicted_rating_low", "predicted_rating_high")
LEADING_COLUMNS = (*_SCORES, *(f"{name}_percentile" for name in RANKED), *_RATING)
PROVENANCE_COLUMNS = tuple(field.name for field in fields(Provenance))


def score_cells(scores: Scores | None) -> list[Cell]:
    percentiles = (scores.percentiles.get(name) if scores else None for name in RANKED)
    return [
        *(rounded(getattr(scores, name, None)) for name in _SCORES),
        *(None if percentile is None else round(percentile, 1) for percentile in percentiles),
        *(rounded(getattr(scores, name, None)) for name in _RATING),
    ]


def provenance_cells(scores: Scores | None) -> list[Cell]:
    return [getattr(scores and scores.provenance, name, None) for name in PROVENANCE_COLUMNS]


def rounded(value: Cell) -> Cell:
    """To significant digits, so that a tiny score does not become 0."""
    if isinstance(value, str):
        return str(value)  # not the enum that it may be
    return float(f"{value:.7g}") if isinstance(value, float) else value
