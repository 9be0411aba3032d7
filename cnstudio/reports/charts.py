"""Charts that appear both on screen and in files, described once.

`reports.figures` draws them with matplotlib, and `ui.widgets.plots` with pyqtgraph.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Colour = Literal["page", "text", "muted", "first", "second", "line", "faded"]  # of a Palette
Limits = tuple[float, float]


class Series(NamedTuple):
    """A NaN leaves a gap. Sizes are in pixels."""

    xs: Sequence[float]
    ys: Sequence[float]
    colour: Colour
    line: Literal["", "-", "--", ":"] = "-"
    marker: Literal["", "o", "s", "d", "v", "x"] = ""
    width: float = 1
    size: float = 6
    opacity: float = 1
    is_filled: bool = False


class Axis(NamedTuple):
    limits: Limits
    ticks: Sequence[float] = ()
    title: str = ""


class Box(NamedTuple):
    """Words in a frame. Only a report's figure has them, so they may be a user's."""

    text: str
    across: Limits
    up: Limits


@dataclass(frozen=True)
class Panel:
    """Its words are markup to pyqtgraph, and so never a user's text."""

    across: Axis
    up: Axis
    series: Sequence[Series]
    title: str = ""
    corners: tuple[str, str] = ("", "")  # words at the lower left and the upper right
    boxes: Sequence[Box] = ()


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    inches: tuple[float, float]  # in a file
    key: Sequence[tuple[str, Colour]] = ()
    has_key_above: bool = False  # on one line; otherwise below, a line for each entry

    @property
    def columns(self) -> int:
        return min(len(self.panels), 3)


def horizontal_lines(levels: Sequence[float], limits: Limits) -> Series:
    ys = [y for level in levels for y in (level, level, math.nan)]
    return Series([*limits, math.nan] * len(levels), ys, "line")


def vertical_lines(places: Sequence[float], limits: Limits) -> Series:
    turned = horizontal_lines(places, limits)
    return Series(turned.ys, turned.xs, turned.colour)


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that enclose a range."""
    high = high if high > low else low + 0.01
    rough = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 2.5, 5, 10) if unit * factor >= rough * 0.999)
    numbers = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return [float(f"{number * step:.6g}") for number in numbers]
