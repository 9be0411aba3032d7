"""SPSS's .sav, as SPSS shows it."""

import io
from pathlib import Path
from typing import Any

import pyreadstat

from cnstudio.errors import UserError
from cnstudio.files.cells import as_typed, check_size
from cnstudio.files.decoding import read_file
from cnstudio.files.headers import Grid, Header

_LIMIT_MEGABYTES = 200
_FEWEST_POINTS = 5  # of a rating scale, where the file does not say what its labels are


def read_spss(path: Path) -> Grid | None:
    """What the file declares missing is empty, and a category is its label and not its code."""
    data = read_file(path, _LIMIT_MEGABYTES)
    try:
        _, about = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True, output_format="dict")
        check_size(path, about.number_rows or 0, len(about.column_names))
        values, about = pyreadstat.read_sav(io.BytesIO(data), output_format="dict")
    except UserError:
        raise
    except Exception:  # pyreadstat lets through whatever a damaged name or date raises
        raise UserError(
            f"{path} is damaged, has a password, or is not really a .sav file. "
            "Open it in SPSS and save a copy."
        ) from None
    columns = []
    for name in about.column_names:
        labels = about.variable_value_labels.get(name, {})
        found = {value for value in values[name] if not _is_missing(value)}
        is_category = found <= set(labels) and _names_categories(labels, about, name)
        columns.append([_typed(labels.get(v) or v if is_category else v) for v in values[name]])
    header = Header(list(about.column_names), [label or "" for label in about.column_labels])
    return Grid(header, [list(row) for row in zip(*columns, strict=True)]) if columns else None


def _names_categories(labels: dict[Any, str], about: Any, name: str) -> bool:
    """The points of a rating scale may have labels too, and stay numbers."""
    measure = about.variable_measure.get(name, "unknown")
    # Programs call nearly anything nominal, or a scale, until their user says otherwise.
    return measure != "ordinal" and (len(labels) < _FEWEST_POINTS or measure == "nominal")


def _is_missing(value: object) -> bool:
    return value is None or value != value


def _typed(value: object) -> str:
    return "" if _is_missing(value) else as_typed(value)
