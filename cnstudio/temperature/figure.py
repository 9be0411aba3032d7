"""The curves as SVG: one drawing for the screen, for export and for the command line."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from cnstudio.scoring.scores import Scores
from cnstudio.temperature.curve import Curve, CurvePoint, Shape

PANELS = {
    "guarded_cn": "Guarded CN",
    "cn": "Published CN",
    "dsi": "DSI",
    "surprise": "Surprise S",
    "coherence": "Coherence Δ",
    "sense": "Sense",
}
_WITH_A_PEAK = ("guarded_cn", "cn")
_COLUMNS = 3
_LINE = 18  # of text, in pixels
_MARGINS = (46, 34, 14, 24)  # left, top, right and bottom of each panel


class Inks(NamedTuple):
    page: str = "#ffffff"
    line: str = "#dcd8ce"
    text: str = "#24221f"
    muted: str = "#67635b"
    series: tuple[str, str] = ("#a85400", "#1f6397")


@dataclass(frozen=True)
class _Panel:
    left: float
    top: float
    width: float
    height: float
    temperatures: tuple[float, float]
    values: tuple[float, float]

    def x(self, temperature: float) -> float:
        low, high = self.temperatures
        return round(self.left + self.width * (temperature - low) / (high - low), 1)

    def y(self, value: float) -> float:
        low, high = self.values
        return round(self.top + self.height * (high - value) / (high - low), 1)


@dataclass
class Figure:
    curves: Sequence[tuple[str, Curve]]  # one or two, each with its name
    span: tuple[float, float]  # of the temperatures, including those still to come
    draft: Scores | None = None
    chosen: float | None = None
    panels: Mapping[str, str] | None = None  # if not all, and then without a key
    _placed: list[_Panel] = field(default_factory=list, init=False)

    def svg(self, width: int, height: int, inks: Inks) -> str:
        panels = self.panels or PANELS
        across, key = min(len(panels), _COLUMNS), self._key(inks, height)
        cell = width / across, (height - _LINE * len(key)) / math.ceil(len(panels) / across)
        self._placed.clear()
        parts = [f'<rect width="{width}" height="{height}" fill="{inks.page}"/>', *key]
        for number, (measure, title) in enumerate(panels.items()):
            corner = number % across * cell[0], number // across * cell[1]
            parts += self._panel(measure, title, corner, cell, inks)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11">\n'
            + "\n".join(parts)
            + "\n</svg>\n"
        )

    def temperature_at(self, x: float) -> float | None:
        """The first curve's point nearest to a place in the last drawing."""
        places = [
            (abs(p.x(each) - x), each) for p in self._placed for each in self.curves[0][1].samples
        ]
        return min(places)[1] if places else None

    def _panel(
        self,
        measure: str,
        title: str,
        corner: tuple[float, float],
        cell: tuple[float, float],
        inks: Inks,
    ) -> list[str]:
        series = [curve.estimates(measure) for _, curve in self.curves]
        own = getattr(self.draft, measure, None)
        values = [end for each in series for point in each for end in (point.low, point.high)]
        values += [] if own is None else [own]
        ticks = _ticks(min(values, default=0) if measure == "dsi" else 0, max(values, default=1), 4)
        left, top, right, bottom = _MARGINS
        padding = (self.span[1] - self.span[0]) * 0.04 or 0.1
        panel = _Panel(
            corner[0] + left,
            corner[1] + top,
            cell[0] - left - right,
            cell[1] - top - bottom,
            (self.span[0] - padding, self.span[1] + padding),
            (ticks[0], ticks[-1]),
        )
        self._placed.append(panel)
        parts = [
            _text(panel.left, corner[1] + 16, title, inks.text, 'font-size="13" font-weight="600"')
        ]
        parts += self._axes(panel, ticks, inks)
        for number, ((_, curve), points) in enumerate(zip(self.curves, series, strict=True)):
            parts += _series(panel, points, inks.series[number], is_second=bool(number))
            if measure in _WITH_A_PEAK and (peak := curve.peak(measure)).shape not in (
                Shape.TOO_FEW,
                Shape.FLAT,
            ):
                y, ink = panel.top - 7 + 6 * number, inks.series[number]
                parts.append(
                    _line(panel.x(peak.low), y, panel.x(peak.high), y, ink, 'stroke-width="2"')
                )
                parts.append(
                    f'<path d="M{panel.x(peak.temperature)} {y + 5}l-6 -10h12z" fill="{ink}" '
                    f'stroke="{inks.page}"/>'
                )
        if own is not None and self.draft:
            y = panel.y(own)
            parts.append(
                _line(
                    panel.left, y, panel.left + panel.width, y, inks.text, 'stroke-dasharray="2 3"'
                )
            )
            if (like := self.curves[0][1].temperature_like(self.draft)) is not None:
                parts.append(
                    f'<path d="M{panel.x(like)} {y - 6}l6 6l-6 6l-6 -6z" fill="{inks.text}"/>'
                )
        return parts

    def _axes(self, panel: _Panel, ticks: list[float], inks: Inks) -> list[str]:
        parts, bottom = [], panel.top + panel.height
        for tick in ticks:
            y = panel.y(tick)
            parts.append(_line(panel.left, y, panel.left + panel.width, y, inks.line))
            parts.append(_text(panel.left - 6, y + 4, f"{tick:g}", inks.muted, 'text-anchor="end"'))
        for tick in _ticks(*panel.temperatures, 6):
            if panel.temperatures[0] <= tick <= panel.temperatures[1]:
                parts.append(
                    _text(
                        panel.x(tick), bottom + 15, f"{tick:g}", inks.muted, 'text-anchor="middle"'
                    )
                )
        if self.chosen is not None:
            parts.append(
                _line(panel.x(self.chosen), panel.top, panel.x(self.chosen), bottom, inks.muted)
            )
        return parts

    def _key(self, inks: Inks, height: int) -> list[str]:
        if self.panels:
            return []
        how = "Across: temperature τ. Bands: 95% intervals. ▼ and its bar: the highest mean."
        lines = [(how + "  ◆ and dotted: your draft." * bool(self.draft), inks.muted)]
        for (name, _), mark, ink in zip(self.curves, "●■", inks.series, strict=False):
            lines.append((f"{mark} {name}", ink))
        top = height - _LINE * len(lines) + 12
        return [
            _text(_MARGINS[0], top + _LINE * n, text, ink) for n, (text, ink) in enumerate(lines)
        ]


def _series(panel: _Panel, points: Sequence[CurvePoint], ink: str, *, is_second: bool) -> list[str]:
    def path(places: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{panel.x(temperature)},{panel.y(value)}" for temperature, value in places)

    if not points:
        return []
    band = [(each.temperature, each.low) for each in points]
    band += [(each.temperature, each.high) for each in reversed(points)]
    dashes = ' stroke-dasharray="6 3"' * is_second
    parts = [
        f'<polygon points="{path(band)}" fill="{ink}" fill-opacity="0.16"/>',
        f'<polyline points="{path([each[:2] for each in points])}" fill="none" '
        f'stroke="{ink}" stroke-width="1.8"{dashes}/>',
    ]
    for each in points:
        x, y, corner = panel.x(each.temperature) - 3, panel.y(each.mean) - 3, 3 * (not is_second)
        parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="6" height="6" rx="{corner}" fill="{ink}"/>'
        )
    return parts


def _ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that enclose a range."""
    high = high if high > low else low + 0.01
    rough = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 2.5, 5, 10) if unit * factor >= rough * 0.999)
    numbers = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return [float(f"{number * step:.6g}") for number in numbers]


def _line(x1: float, y1: float, x2: float, y2: float, ink: str, style: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{ink}" {style}/>'


def _text(x: float, y: float, text: str, ink: str, style: str = "") -> str:
    printable = "".join(filter(str.isprintable, text))  # XML has no way to spell the rest
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{ink}" {style}>{escape(printable)}</text>'
