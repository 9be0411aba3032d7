"""Mean scores against temperature, for the screen and for export."""

from collections.abc import Sequence

from cnstudio.reports.apa import SCORE_TITLES
from cnstudio.reports.charts import (
    Axis,
    Chart,
    Colour,
    Panel,
    Series,
    horizontal_lines,
    round_ticks,
)
from cnstudio.reports.wording import HEADLINES
from cnstudio.scoring.scores import Scores
from cnstudio.temperature.curve import Curve, CurvePoint
from cnstudio.temperature.store import Experiment

_MEASURES = ("guarded_cn", "cn", "dsi", "surprise", "coherence", "sense")
_WITH_A_PEAK = ("guarded_cn", "cn")
_STYLES = (Series([], [], "second", "-", "o", 1.8), Series([], [], "first", "--", "s", 1.8))
_HOW = "Temperature τ runs across, and the bands are 95% intervals."
_PLAIN = {"guarded_cn": HEADLINES["guarded_cn"]}
_PLAIN_HOW = "The band is the margin of error."
_PEAK = " ▼ is the peak, which could lie anywhere on its bar."
_DRAFT = " ◆ is your draft."


def sweep_chart(
    experiments: Sequence[Experiment], draft: Scores | None = None, *, is_plain: bool = False
) -> Chart:
    """Of one experiment or two. A plain one has guarded CN alone, in a writer's words."""
    curves = [Curve(each.samples.values()) for each in experiments]
    across = _across(experiments, "Temperature" if is_plain else "")
    titles = _PLAIN if is_plain else {measure: SCORE_TITLES[measure] for measure in _MEASURES}
    panels = [_panel(*each, across, 4, curves, draft) for each in titles.items()]
    how = _PLAIN_HOW if is_plain else _HOW
    if any(
        curve.peak(each).is_found for curve in curves for each in _WITH_A_PEAK if each in titles
    ):
        how += _PEAK
    key: list[tuple[str, Colour]] = [(how + _DRAFT if draft else how, "muted")]
    for experiment, mark, style in zip(experiments, "●■", _STYLES, strict=False):
        on_gpu = any(sample.on_gpu for sample in experiment.samples.values())
        where = ", on a graphics card" if on_gpu else ""
        key.append((f"{mark} {experiment.title}{where}", style.colour))
    return Chart(panels, (9, 5.2), key)


def small_chart(experiment: Experiment, draft: Scores | None) -> Chart:
    """Guarded CN alone, with no key."""
    curves = [Curve(experiment.samples.values())]
    panel = _panel("guarded_cn", "Guarded CN", _across([experiment]), 2, curves, draft)
    return Chart([panel], (4, 2))


def _across(experiments: Sequence[Experiment], title: str = "") -> Axis:
    planned = [each for experiment in experiments for each in experiment.sweep.temperatures]
    padding = (max(planned) - min(planned)) * 0.04 or 0.1
    low, high = min(planned) - padding, max(planned) + padding
    ticks = [each for each in round_ticks(low, high, 12 if title else 6) if low <= each <= high]
    return Axis((low, high), ticks, title)


def _panel(
    measure: str,
    title: str,
    across: Axis,
    steps: int,
    curves: Sequence[Curve],
    draft: Scores | None,
) -> Panel:
    means = [curve.estimates(measure) for curve in curves]
    own = getattr(draft, measure, None)
    values = [end for points in means for point in points for end in (point.low, point.high)]
    values += [] if own is None else [own]
    lowest = min(values, default=0) if measure == "dsi" else 0
    ticks = round_ticks(lowest, max(values, default=1), steps)
    height = ticks[-1] - ticks[0]
    series = [horizontal_lines(ticks, across.limits)]
    for number, (curve, points, style) in enumerate(zip(curves, means, _STYLES, strict=False)):
        series += _band_and_means(points, style)
        if measure in _WITH_A_PEAK and (peak := curve.peak(measure)).is_found:
            level = ticks[-1] + height * (0.13 - 0.07 * number)
            series.append(Series([peak.low, peak.high], [level] * 2, style.colour, width=2))
            series.append(Series([peak.temperature], [level], style.colour, "", "v", size=11))
    if draft and own is not None:
        series.append(Series(across.limits, [own] * 2, "text", ":"))
        if (like := curves[0].temperature_like(draft)) is not None:
            series.append(Series([like], [own], "text", "", "d", size=12))
    up = Axis((ticks[0] - height * 0.08, ticks[-1] + height * 0.22), ticks)
    return Panel(across, up, series, title)


def _band_and_means(points: Sequence[CurvePoint], style: Series) -> list[Series]:
    xs = [each.temperature for each in points]
    edge = [each.low for each in points] + [each.high for each in reversed(points)]
    return [
        Series(xs + xs[::-1], edge, style.colour, "", opacity=0.16, is_filled=True),
        style._replace(xs=xs, ys=[each.mean for each in points]),
    ]
