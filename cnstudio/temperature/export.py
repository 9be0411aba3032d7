"""Writing experiments as a table or as a figure."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cnstudio.files.atomic import write_for_user
from cnstudio.files.export import export_table
from cnstudio.temperature.curve import Curve
from cnstudio.temperature.figure import Figure, Inks
from cnstudio.temperature.store import Experiment
from cnstudio.temperature.summary import COLUMNS, sample_rows

FIGURE_SUFFIXES = (".png", ".svg")
_SIZE = (900, 520)

Rasteriser = Callable[[str], bytes]  # from SVG to PNG, which takes Qt


def figure_of(experiments: Sequence[Experiment]) -> Figure:
    temperatures = [each for experiment in experiments for each in experiment.sweep.temperatures]
    curves = [(each.title, Curve(each.samples.values())) for each in experiments]
    return Figure(curves, (min(temperatures), max(temperatures)))


def export_experiments(
    path: Path, experiments: Sequence[Experiment], rasterise: Rasteriser
) -> None:
    if path.suffix.lower() in FIGURE_SUFFIXES:
        svg = figure_of(experiments).svg(*_SIZE, Inks())
        write_for_user(path, rasterise(svg) if path.suffix.lower() == ".png" else svg.encode())
    else:
        export_table(path, COLUMNS, [row for each in experiments for row in sample_rows(each)])
