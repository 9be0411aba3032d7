"""Analyses as jobs. They import the statistics libraries as they run, so only the worker does."""

from dataclasses import dataclass, field
from pathlib import Path

from cnstudio.analysis.dataset import Dataset, read_dataset
from cnstudio.analysis.missing_codes import Codes
from cnstudio.analysis.report_files import report_files
from cnstudio.analysis.requests import (
    GroupByCondition,
    PowerPlan,
    RaterAgreement,
    RatingFit,
    Validation,
)
from cnstudio.analysis.session import Memory, ScoringSession, Work
from cnstudio.analysis.sources import Source
from cnstudio.reports.charts import Chart
from cnstudio.reports.document import Palette, Report
from cnstudio.scoring.jobs import scorers_in
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class OpenTable:
    path: Path
    text_column: str | None
    codes: Codes

    def run(self, state: WorkerState) -> Work[Source]:
        yield None
        return Source(self.path, read_dataset(self.path, self.text_column, codes=self.codes))


@dataclass(frozen=True)
class Analyse:
    dataset: Dataset
    request: GroupByCondition | Validation | RaterAgreement
    memory: Memory = field(default_factory=dict)  # what earlier analyses measured

    def run(self, state: WorkerState) -> Work[Report]:
        session = ScoringSession(scorers_in(state), self.memory)
        if isinstance(self.request, GroupByCondition):
            from cnstudio.analysis.groups.analyse import analyse

            return (yield from analyse(self.dataset, self.request, session))
        if isinstance(self.request, Validation):
            from cnstudio.analysis.validation.validate import validate

            return (yield from validate(self.dataset, self.request, session))
        from cnstudio.analysis.rating.summary import summarise_ratings

        return summarise_ratings(self.dataset)


@dataclass(frozen=True)
class FitRatingModel:
    dataset: Dataset
    request: RatingFit
    memory: Memory = field(default_factory=dict)

    def run(self, state: WorkerState) -> Work[Report]:
        from cnstudio.analysis.prediction.fit import fit_to_raters

        session = ScoringSession(scorers_in(state), self.memory)
        return fit_to_raters(self.dataset, self.request, session)


@dataclass(frozen=True)
class PlanPower:
    plan: PowerPlan

    def run(self, state: WorkerState) -> Work[Report]:
        from cnstudio.analysis.power import plan_power

        yield None
        return plan_power(self.plan)


@dataclass(frozen=True)
class DrawFigures:
    """Each is an update, with its place among the report's figures."""

    report: Report
    palette: Palette
    dpi: float
    chart_dpi: float  # a chart has a fixed width on the page, and would blur if it were scaled

    def run(self, state: WorkerState) -> Work[None]:
        from cnstudio.reports.figures import draw

        for place, figure in enumerate(self.report.figures):
            dpi = self.chart_dpi if isinstance(figure.plot, Chart) else self.dpi
            yield place, draw(figure.plot, self.palette, dpi)


@dataclass(frozen=True)
class MakeReportFiles:
    """Their contents come back to be written, as the worker puts no user's data on disk."""

    report: Report

    def run(self, state: WorkerState) -> Work[dict[str, bytes]]:
        return report_files(self.report)
