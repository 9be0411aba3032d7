"""Experiments as a table or as a figure."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.files.export import export_table
from cnstudio.reports.document import Palette
from cnstudio.temperature.chart import sweep_chart
from cnstudio.temperature.store import Experiment
from cnstudio.temperature.summary import COLUMNS, sample_rows

_DPI = {".png": 200, ".svg": None}


def is_figure(path: Path) -> bool:
    return path.suffix.lower() in _DPI


def figure_file(path: Path, experiments: Sequence[Experiment]) -> bytes:
    """In the format that the path asks for."""
    from cnstudio.reports.figures import draw  # slow to import

    return draw(sweep_chart(experiments), Palette(), _DPI[path.suffix.lower()])


def export_samples(path: Path, experiments: Sequence[Experiment]) -> None:
    export_table(path, COLUMNS, [row for each in experiments for row in sample_rows(each)])
