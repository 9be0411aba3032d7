"""Analyses as jobs. They import the statistics libraries as they run, so only the worker does."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.analysis.bench import Bench, Memory, Work
from cnstudio.analysis.dataset import Dataset, read_dataset
from cnstudio.analysis.report.document import Inks, Report
from cnstudio.analysis.report.files import report_files
from cnstudio.analysis.requests import GroupByCondition, PowerPlan, RaterAgreement, Validation
from cnstudio.analysis.sources import Source

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class OpenTable:
    path: Path
    text_column: str | None

    def run(self, workshop: "Workshop", lane: str) -> Work[Source]:
        yield None
        return Source(self.path, read_dataset(self.path, self.text_column))


@dataclass(frozen=True)
class Analyse:
    dataset: Dataset
    request: GroupByCondition | Validation | RaterAgreement
    memory: Memory = field(default_factory=dict)  # what earlier analyses measured

    def run(self, workshop: "Workshop", lane: str) -> Work[Report]:
        bench = Bench(workshop, lane, self.memory)
        if isinstance(self.request, GroupByCondition):
            from cnstudio.analysis.groups.analyse import analyse

            return (yield from analyse(self.dataset, self.request, bench))
        if isinstance(self.request, Validation):
            from cnstudio.analysis.validation.validate import validate

            return (yield from validate(self.dataset, self.request, bench))
        from cnstudio.analysis.rating.summary import summarise_ratings

        return summarise_ratings(self.dataset)


@dataclass(frozen=True)
class PlanPower:
    plan: PowerPlan

    def run(self, workshop: "Workshop", lane: str) -> Work[Report]:
        from cnstudio.analysis.power import plan_power

        yield None
        return plan_power(self.plan)


@dataclass(frozen=True)
class DrawFigures:
    report: Report
    inks: Inks
    dpi: float

    def run(self, workshop: "Workshop", lane: str) -> Work[list[bytes]]:
        from cnstudio.analysis.report.figures import draw

        pictures = []
        for figure in self.report.figures:
            yield None
            pictures.append(draw(figure.plot, self.inks, self.dpi))
        return pictures


@dataclass(frozen=True)
class MakeReportFiles:
    """Their contents come back to be written, as the worker puts no user's data on disk."""

    report: Report

    def run(self, workshop: "Workshop", lane: str) -> Work[dict[str, bytes]]:
        return report_files(self.report)
