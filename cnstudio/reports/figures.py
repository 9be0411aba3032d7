"""Drawing a report's figures. Groups differ in marker and line as well as in colour."""

import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cnstudio.reports import document as doc
from cnstudio.reports.charts import Chart, Panel
from cnstudio.reports.document import Palette
from cnstudio.reports.fonts import make_legible

WIDTH_INCHES = 6.5  # the text of a page with one-inch margins
_MORE_COLOURS = ("#009e73", "#cc79a7", "#8a8a8a")
_PANELS_ACROSS = 4
_POINTS_PER_PIXEL = 0.75


def draw(plot: doc.Plot, palette: Palette, dpi: float | None) -> bytes:
    """A PNG, or without `dpi` an SVG."""
    style: Any = {
        "text.parse_math": False,  # a label with two dollar signs is not a formula
        "font.size": 9,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "legend.frameon": False,
        "svg.fonttype": "none",
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), palette.page),
        **dict.fromkeys(("text.color", "axes.labelcolor"), palette.text),
        **dict.fromkeys(("xtick.labelcolor", "ytick.labelcolor"), palette.text),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), palette.muted),
    }
    # A warning of a missing glyph or a cramped layout would print the user's labels.
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):
        figure = Figure((WIDTH_INCHES, 3.2), dpi or 72, layout="constrained")
        (FigureCanvasAgg if dpi else FigureCanvasSVG)(figure)
        match plot:
            case doc.InteractionPlot():
                _interaction(figure, plot, palette)
            case doc.ForestPlot():
                _forest(figure, plot, palette)
            case doc.ScatterPlots():
                _scatter(figure, plot, palette)
            case doc.BoxPlots():
                _boxes(figure, plot, palette)
            case doc.PowerCurves():
                _power(figure, plot, palette)
            case Chart():
                _chart(figure, plot, palette)
        if dpi:  # an SVG keeps its text, for the viewer's fonts
            make_legible(figure)
        figure.savefig(picture := io.BytesIO(), format="png" if dpi else "svg", dpi="figure")
    return picture.getvalue()


def _styles(palette: Palette) -> Iterator[dict[str, Any]]:
    colours = itertools.cycle((palette.first, palette.second, *_MORE_COLOURS))
    lines = itertools.cycle(("-", "--", "-.", ":"))
    for colour, marker, line in zip(colours, itertools.cycle("os^Dv*P"), lines, strict=False):
        yield {"color": colour, "marker": marker, "linestyle": line}


def _wrapped(label: str, width: int = 24) -> str:
    return textwrap.fill(label, width, max_lines=3, placeholder="…")


def _bars(intervals: list[doc.Interval]) -> tuple[Any, Any]:
    values, low, high = np.array(intervals).T
    return values, np.abs([values - low, high - values])


def _interaction(figure: Figure, plot: doc.InteractionPlot, palette: Palette) -> None:
    axes, places = figure.subplots(), np.arange(len(plot.conditions))
    random, gap = np.random.default_rng(0), 0.36 / len(plot.groups)
    handles: list[Any] = []
    for number, (group, style) in enumerate(zip(plot.groups, _styles(palette), strict=False)):
        centres = places + (number - (len(plot.groups) - 1) / 2) * gap
        jitter = random.uniform(-gap / 3.5, gap / 3.5, (len(group.participants), 1))
        # One line with gaps, since a thousand separate ones take seconds to draw.
        x, y = (
            np.pad(each, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
            for each in (centres + jitter, np.array(group.participants))
        )
        axes.plot(x, y, color=style["color"], linewidth=0.6, alpha=0.28)
        axes.plot(x, y, style["marker"], color=style["color"], markersize=3.6, alpha=0.6, mew=0)
        values, errors = _bars(group.means)
        bold: dict[str, Any] = {"linewidth": 2, "markersize": 8, "markeredgecolor": palette.page}
        handles.append(axes.errorbar(centres, values, errors, **style, **bold, zorder=3))
    axes.set_xticks(places, [_wrapped(each, 60 // len(places)) for each in plot.conditions])
    axes.set(xlim=(-0.4, places[-1] + 0.4), ylabel=_wrapped(plot.measure, 40))
    names = [f"{_wrapped(each.name, 18)} ({len(each.participants)})" for each in plot.groups]
    figure.legend(handles, names, loc="outside right upper", handlelength=3)


def _forest(figure: Figure, plot: doc.ForestPlot, palette: Palette) -> None:
    figure.set_figheight(1.1 + 0.27 * len(plot.pearson))
    axes, places = figure.subplots(), np.arange(len(plot.pearson))
    kinds = (("Pearson r", plot.pearson, -0.16), ("Spearman ρ", plot.spearman, 0.16))
    for (name, rows, shift), style in zip(kinds, _styles(palette), strict=False):
        values, errors = _bars([interval for _, interval in rows])
        style |= {"linestyle": "", "markersize": 4.5, "linewidth": 1.2}
        axes.errorbar(values, places + shift, xerr=errors, label=name, **style)
    axes.axvline(0, color=palette.muted, linewidth=0.7)
    if plot.single_rater is not None:
        axes.axvline(plot.single_rater, color=palette.text, ls=":", label="Single-rater average")
    for place in places[::2]:
        axes.axhspan(place - 0.5, place + 0.5, color=palette.muted, alpha=0.07, linewidth=0)
    axes.set_yticks(places, [textwrap.shorten(name, 34) for name, _ in plot.pearson])
    axes.set(ylim=(places[-1] + 0.5, -0.5), xlabel="Correlation with the criterion")
    axes.tick_params(axis="y", length=0)
    figure.legend(loc="outside upper center", ncols=3)


def _panels(figure: Figure, count: int, across: int, height: float, **shared: Any) -> list[Axes]:
    across = min(count, across)
    figure.set_figheight(0.3 + height * math.ceil(count / across))
    grid = figure.subplots(math.ceil(count / across), across, squeeze=False, **shared)
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def _scatter(figure: Figure, plot: doc.ScatterPlots, palette: Palette) -> None:
    height = 1.45 if len(plot.scores) > 2 else 2.6
    panels = _panels(figure, len(plot.scores), _PANELS_ACROSS, height, sharey=True)
    for axes, (name, values) in zip(panels, plot.scores, strict=True):
        points = np.array([values, plot.values])
        x, y = points[:, ~np.isnan(points).any(axis=0)]
        opacity = min(0.5, 7 / math.sqrt(len(x)))
        axes.plot(
            x, y, "o", color=palette.first, ms=2.6, mew=0, alpha=opacity, rasterized=len(x) > 5e3
        )
        axes.plot(
            *np.polynomial.Polynomial.fit(x, y, 1).linspace(2), c=palette.second, scaley=False
        )
        axes.set_xlabel(_wrapped(name, 20), fontsize=8)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.tick_params(labelsize=7)
    figure.supylabel(_wrapped(plot.criterion, 45), fontsize=9)


def _boxes(figure: Figure, plot: doc.BoxPlots, palette: Palette) -> None:
    for axes, (name, values) in zip(
        _panels(figure, len(plot.panels), 2, 2.3), plot.panels, strict=True
    ):
        line = {"color": palette.first}
        axes.boxplot(
            values,
            tick_labels=[*map(str, plot.lengths)],
            boxprops=line,
            whiskerprops=line,
            capprops=line,
            medianprops={"color": palette.second, "linewidth": 1.6},
            flierprops={"markersize": 3, "markeredgecolor": palette.first},
        )
        axes.set(title=name, xlabel="Words in each part")


def _power(figure: Figure, plot: doc.PowerCurves, palette: Palette) -> None:
    axes = figure.subplots()
    for number, ((name, powers), style) in enumerate(
        zip(plot.curves, _styles(palette), strict=False)
    ):
        axes.plot(plot.sizes, powers, **style, label=name, ms=4, markevery=(number * 0.02, 0.1))
    axes.axhline(plot.target, color=palette.muted, linewidth=0.7)
    axes.set(ylim=(0, 1.02), xlabel="Participants in each group", ylabel="Power")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper", handlelength=3)


def _chart(figure: Figure, chart: Chart, palette: Palette) -> None:
    grid = _panels(figure, len(chart.panels), chart.columns, 1)
    figure.set_size_inches(chart.inches)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.06)
    for axes, panel in zip(grid, chart.panels, strict=True):
        _chart_panel(axes, panel, palette)
    if chart.key:
        figure.legend(
            [Line2D([], [], linestyle="")] * len(chart.key),
            # XML has no way to spell the other characters.
            ["".join(filter(str.isprintable, text)) for text, _ in chart.key],
            labelcolor=[getattr(palette, colour) for _, colour in chart.key],
            loc="outside upper left" if chart.has_key_above else "outside lower left",
            ncols=len(chart.key) if chart.has_key_above else 1,
            handlelength=0,
        )


def _chart_panel(axes: Axes, panel: Panel, palette: Palette) -> None:
    for each in panel.series:
        style: dict[str, Any] = {"color": getattr(palette, each.colour), "alpha": each.opacity}
        if each.is_filled:
            axes.fill(each.xs, each.ys, linewidth=0, **style)
        else:
            sizes = {"lw": each.width, "ms": each.size, "mew": 1 if each.marker == "x" else 0}
            style |= {name: size * _POINTS_PER_PIXEL for name, size in sizes.items()}
            axes.plot(each.xs, each.ys, each.line + each.marker, **style)
    for text, (left, right), (low, high) in panel.boxes:
        axes.fill([left, right, right, left], [low, low, high, high], fill=False, ec=palette.muted)
        axes.text((left + right) / 2, (low + high) / 2, text, ha="center", va="center")
    for drawn, axis in ((axes.xaxis, panel.across), (axes.yaxis, panel.up)):
        drawn.set_ticks(axis.ticks, [f"{tick:g}" for tick in axis.ticks])
        drawn.set_label_text(axis.title)
    axes.set(xlim=panel.across.limits, ylim=panel.up.limits)
    axes.set_title(panel.title, loc="left", weight="bold")
    axes.tick_params(length=0)
    axes.spines[["left", "bottom"]].set(color=palette.line, visible=bool(panel.up.title))
    words: dict[str, Any] = {"color": palette.muted, "transform": axes.transAxes}
    axes.text(0.02, 0.02, panel.corners[0], ha="left", va="bottom", **words)
    axes.text(0.98, 0.98, panel.corners[1], ha="right", va="top", **words)
