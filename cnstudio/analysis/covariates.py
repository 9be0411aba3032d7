"""A covariate as numbers, whether its column holds numbers or categories."""

import numpy as np

from cnstudio.analysis.cells import holds_numbers, natural_order, quoted
from cnstudio.analysis.dataset import Dataset
from cnstudio.errors import UserError
from cnstudio.metrics import Floats

_MOST_CATEGORIES = 12


def read_covariate(dataset: Dataset, column: str) -> dict[str, Floats]:
    """Categories become an indicator for each but the first."""
    name, labels = dataset.spelt(column), dataset.labels(column)
    levels = sorted({label for label in labels if label is not None}, key=natural_order)
    if len(levels) < 2:
        raise UserError(
            f"The covariate {quoted(name)} is {'constant' if levels else 'empty'}, and so can "
            "explain nothing. Leave it out."
        )
    if holds_numbers(dataset.cells(column)) or len(levels) > _MOST_CATEGORIES:
        return {name: dataset.numbers(column)}
    return {
        f"{name}: {level}": np.array(
            [np.nan if each is None else each == level for each in labels], float
        )
        for level in levels[1:]
    }
