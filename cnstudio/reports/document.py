"""What a report holds. Light to import, as it crosses from the worker to the window."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cnstudio.files.cells import Cell
from cnstudio.reports.charts import Chart

Interval = tuple[float, float, float]  # an estimate, and its limits


class GroupLines(NamedTuple):
    name: str
    participants: list[list[float]]
    means: list[Interval]


@dataclass(frozen=True)
class InteractionPlot:
    measure: str
    conditions: list[str]
    groups: list[GroupLines]


@dataclass(frozen=True)
class ForestPlot:
    pearson: list[tuple[str, Interval]]
    spearman: list[tuple[str, Interval]]
    single_rater: float | None


@dataclass(frozen=True)
class ScatterPlots:
    criterion: str
    values: list[float]
    scores: list[tuple[str, list[float]]]


@dataclass(frozen=True)
class BoxPlots:
    lengths: list[int]
    panels: list[tuple[str, list[list[float]]]]


@dataclass(frozen=True)
class PowerCurves:
    sizes: list[int]
    curves: list[tuple[str, list[float]]]
    target: float


Plot = InteractionPlot | ForestPlot | ScatterPlots | BoxPlots | PowerCurves | Chart


class Palette(NamedTuple):
    page: str = "#ffffff"
    text: str = "#111111"
    muted: str = "#5c5c5c"
    first: str = "#1f6397"
    second: str = "#b85c00"
    line: str = "#dcd8ce"
    faded: str = "#aaa59a"
    shade: str = "#f5a81c"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_caution: bool = False
    is_note: bool = False


@dataclass(frozen=True)
class Prose:
    """A writer's own text. U+2029 ends a paragraph, and U+2028 a line."""

    text: str
    shades: Sequence[tuple[int, int, float]] = ()  # start, end and opacity; for HTML alone


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    labels: int = 1  # how many of the first columns hold words, and not figures


@dataclass(frozen=True)
class Figure:
    title: str
    plot: Plot
    note: str = ""


Block = Heading | Paragraph | Prose | ReportTable | Figure


@dataclass
class CsvTable:
    columns: list[str] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)


@dataclass
class Report:
    title: str
    subtitle: str = ""
    blocks: list[Block] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # what a command says besides its table
    main: CsvTable = field(default_factory=CsvTable)  # a command's table
    data: CsvTable = field(default_factory=CsvTable)  # what the tests were run on; never a text
    script: str = ""  # the name of the R script that repeats them
    settings: dict[str, list[str] | bool] = field(default_factory=dict)  # and its variables
    statistics: dict[str, float] = field(default_factory=dict)  # by the script's names for them
    attachments: dict[str, bytes] = field(default_factory=dict)  # further files, by name
    is_apa: bool = True  # set like a paper, with numbered captions

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    def say(self, text: str) -> None:
        """Something that a user must not miss, with or without the full report."""
        self.add(Paragraph(text))
        self.messages.append(text)

    def caution(self, text: str) -> None:
        self.add(Paragraph(text, is_caution=True))
        self.messages.append(text)

    def record(self, *place: object, **values: float | Sequence[float]) -> None:
        """An interval is recorded as NAME, NAME_low and NAME_high."""
        for name, value in values.items():
            parts = value if isinstance(value, Sequence) else [value]
            for ending, part in zip(("", "_low", "_high"), parts, strict=False):
                if not math.isnan(part):
                    self.statistics["/".join(map(str, [*place, name + ending]))] = float(part)

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]

    def numbered(self) -> Iterator[tuple[int, Block]]:
        """Tables and figures are counted apart, from 1."""
        counts: dict[type, int] = {}
        for block in self.blocks:
            counts[type(block)] = counts.get(type(block), 0) + 1
            yield counts[type(block)], block
