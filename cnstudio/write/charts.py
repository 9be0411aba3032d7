"""Percentiles of the two headline scores along a line: through a text, or through its versions."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cnstudio.reports.charts import (
    Axis,
    Chart,
    Colour,
    Panel,
    Series,
    horizontal_lines,
    vertical_lines,
)
from cnstudio.reports.wording import ordinal
from cnstudio.write.notes.results import Outline

_POINTS_PER_SMOOTHING = 50  # with more than this, the lines are moving averages
_QUOTED_CHARACTERS = 50
_LEVELS = (0, 50, 100)


class ChartPoint(NamedTuple):
    place: float  # from 0 to 1
    guarded_cn: float | None
    dsi: float | None
    makes_sense: bool
    name: str

    def describe(self) -> list[str]:
        if self.guarded_cn is None or self.dsi is None:
            scores = "No scores" if self.makes_sense else "Does not read as meaningful English"
        else:
            scores = f"Fresh wording {ordinal(self.guarded_cn)}, range of ideas {ordinal(self.dsi)}"
        return [line for line in (self.name, scores) if line]


def outline_points(outline: Outline, text: str) -> list[ChartPoint]:
    return [
        ChartPoint(
            (point.start + point.end) / 2 / outline.points[-1].end,
            point.guarded_cn,
            point.dsi,
            point.makes_sense,
            " ".join(text[point.start : point.start + _QUOTED_CHARACTERS].split()) + "…",
        )
        for point in outline.points
    ]


def chapter_starts(outline: Outline) -> list[float]:
    chapters = [each for each in outline.chapters if not each.is_scene] or outline.chapters
    return [chapter.start / outline.points[-1].end for chapter in chapters[1:]]


def percentile_chart(points: Sequence[ChartPoint], dividers: Sequence[float] = ()) -> Chart:
    places, reach = [each.place for each in points], len(points) // _POINTS_PER_SMOOTHING
    senseless = [each.place for each in points if not each.makes_sense]
    series = [
        horizontal_lines(_LEVELS, (0, 1)),
        vertical_lines(dividers, (0, 100)),
        Series(senseless, [7] * len(senseless), "muted", "", "x"),
    ]
    for measure, style in (
        ("guarded_cn", Series(places, [], "second", "-", width=1.8)),
        ("dsi", Series(places, [], "first", "--", width=1.5)),
    ):
        values = [getattr(each, measure) for each in points]
        xs = [place for place, value in zip(places, values, strict=True) if value is not None]
        ys = [value for value in values if value is not None]
        size, opacity = (2.4, 0.3) if reach else (4.4, 1)
        series.append(Series(xs, ys, style.colour, "", "o", size=size, opacity=opacity))
        series.append(style._replace(ys=_smoothed(values, reach)))
    key: list[tuple[str, Colour]] = [("— Fresh wording", "second"), ("- - Range of ideas", "first")]
    if senseless:
        key.append(("× no sense", "muted"))
    panel = Panel(Axis((-0.01, 1.01)), Axis((-8, 112), _LEVELS), series)
    return Chart([panel], (6.5, 1.8), key, has_key_above=True)


def _smoothed(values: Sequence[float | None], reach: int) -> list[float]:
    """A moving average that does not cross a gap."""
    means = []
    for _, grouped in groupby(values, lambda value: value is None):
        run = [math.nan if value is None else value for value in grouped]
        windows = (run[max(n - reach, 0) : n + reach + 1] for n in range(len(run)))
        means += [sum(window) / len(window) for window in windows]
    return means
