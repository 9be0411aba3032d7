"""The whole group-by-condition analysis, from a table to its report."""

from typing import NamedTuple

import numpy as np

from cnstudio.analysis import methods
from cnstudio.analysis.cells import fold
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.groups import checks
from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.fitting import Fit, Sample
from cnstudio.analysis.groups.measure_section import add_measure
from cnstudio.analysis.groups.openings import check_openings
from cnstudio.analysis.groups.predictions import add_predictions
from cnstudio.analysis.groups.quality import add_cell_quality, add_left_out
from cnstudio.analysis.report_files import r_name
from cnstudio.analysis.requests import USUAL_MEASURES, GroupByCondition
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.anova import PERMUTATIONS
from cnstudio.errors import UserError
from cnstudio.files.cells import Cell
from cnstudio.metrics import Floats
from cnstudio.progress import Progress
from cnstudio.reports import apa
from cnstudio.reports.document import CsvTable, Heading, Paragraph, Report
from cnstudio.scoring.scores import MIN_WORDS, Status

_DESIGN_COLUMNS = ["participant", "group", "condition", "order"]


class _Measure(NamedTuple):
    column: str
    score: str  # empty if it is not one of ours

    @property
    def title(self) -> str:
        return apa.SCORE_TITLES.get(self.score, self.column)


def analyse(dataset: Dataset, request: GroupByCondition, session: ScoringSession) -> Work[Report]:
    if request.first_words and request.first_words < MIN_WORDS:
        raise UserError(f"A text needs {MIN_WORDS} words to be scored, so take at least so many.")
    design = Design(dataset, request)  # its faults are found before the wait for scores
    orders = _orders(design, request)
    design.dataset, measures = yield from _measures(dataset, request, session)
    dataset, because = design.dataset, _why_unscored(design.dataset)
    samples, fits, problems = {}, {}, {}
    for done, (key, measure) in enumerate(measures.items()):
        yield Progress("Testing", done, len(measures))
        values = dataset.numbers(measure.column)
        samples[key] = Sample(design, values, because)
        try:
            fits[key] = Fit(samples[key], measure.title)
        except UserError as problem:
            problems[key] = problem
    if not fits:
        raise next(iter(problems.values()))

    report = Report("Group by condition", _subtitle(design), script="group-by-condition")
    for note in dataset.notes:
        report.caution(note)
    add_predictions(report, design, {each.score: fits.get(key) for key, each in measures.items()})
    report.add(Heading("Participants and texts"))
    add_left_out(report, design, {measures[key].title: each for key, each in samples.items()})
    yield from add_cell_quality(report, design)
    for key, measure in measures.items():
        yield None
        report.add(Heading(measure.title))
        if key in fits:
            add_measure(report, fits[key], key, has_floor=measure.score in ("surprise", "cn"))
        else:
            report.caution(str(problems[key]))
    report.add(Heading("Checks"))
    checks.add_assumptions(report, fits)
    if orders:
        checks.add_order_check(report, fits, orders)
    else:
        report.add(Paragraph("Order was not checked, as no column gives the order of conditions."))
    ours = {key: measures[key].score for key in fits if measures[key].score not in ("", "words")}
    openings: dict[str, Sample] = {}
    if request.first_words != 0:
        openings = yield from check_openings(report, fits, ours, request.first_words, session)
    _add_methods(report, design, [each.score for each in measures.values() if each.score])
    report.main = _main_table({measures[key].column: fit for key, fit in fits.items()}, measures)
    exported = {key: fit.sample.all_values for key, fit in fits.items()}
    exported |= {f"{key}_opening": sample.all_values for key, sample in openings.items()}
    _export(report, design, orders, exported, list(fits))
    return report


def _orders(design: Design, request: GroupByCondition) -> dict[str, str]:
    if request.order is not None:
        return checks.read_orders(design, request.order) if request.order else {}
    for usual in filter(design.dataset.has, ("order", "position")):
        try:
            return checks.read_orders(design, usual)
        except UserError:  # it was not asked for, and may mean something else
            continue
    return {}


def _measures(
    dataset: Dataset, request: GroupByCondition, session: ScoringSession
) -> Work[tuple[Dataset, dict[str, _Measure]]]:
    """By their names in the exported data. Texts are scored only if a measure calls for it."""
    in_table = {column: name for name, column in dataset.score_columns().items()}
    wanted = []
    for name in request.measures:
        if dataset.has(name) or not (dataset.text_column and fold(name) in apa.SCORE_TITLES):
            score = in_table.get(column := dataset.spelt(name), "")
            wanted.append(_Measure(column, score if score in apa.SCORE_TITLES else ""))
        else:
            wanted.append(_Measure("", fold(name)))
    was_scored = dataset.is_scored
    calls_for_scores = [each.score and (was_scored or not each.column) for each in wanted]
    if dataset.text_column and (not wanted or any(calls_for_scores)):
        if corpus := (yield from session.corpus_to_score_with(dataset, request.corpus)):
            dataset = yield from session.scored(dataset, corpus)
            # A column that only has a score's name must not pass for one of these.
            wanted = [
                _Measure("", each.score) if is_ours else _Measure(each.column, "")
                for each, is_ours in zip(wanted, calls_for_scores, strict=True)
            ]
        else:
            dataset = yield from session.completed(dataset)
    scores = dataset.score_columns()
    wanted = wanted or [_Measure("", name) for name in USUAL_MEASURES if name in scores]
    if not wanted:
        raise UserError(f"{dataset.name} has no texts and no scores. Choose a measure (--measure).")
    measures: dict[str, _Measure] = {}
    for column, score in dict.fromkeys(wanted):
        taken = [*_DESIGN_COLUMNS, *measures, *(f"{key}_opening" for key in measures)]
        measure = _Measure(column or dataset.spelt(scores.get(score, score)), score)
        measures[r_name(score or column, taken)] = measure
    return dataset, measures


def _why_unscored(dataset: Dataset) -> list[str]:
    return ["" if each == Status.OK else each.replace("_", " ") for each in dataset.statuses()]


def _subtitle(design: Design) -> str:
    groups = [each.group for each in design.participants]
    sizes = ", ".join(f"{group}: {groups.count(group):,}" for group in design.groups)
    return f"{design.dataset.name}. {apa.counted(len(groups), 'participant')} ({sizes})."


def _add_methods(report: Report, design: Design, scores: list[str]) -> None:
    covariates = f" The covariates, centred, were {apa.listed(design.covariates)}."
    analysis = (
        f"Each measure was analysed in a {len(design.groups)} ({design.between}: "
        f"{', '.join(design.groups)}) × {len(design.conditions)} ({design.within}: "
        f"{', '.join(design.conditions)}) mixed ANOVA with Type III sums of squares, on the "
        f"participants who had it in every condition.{covariates if design.covariates else ''}"
        f"{' Repeated texts in a condition were averaged.' if design.is_averaged else ''} "
        f"Each effect was also tested with {PERMUTATIONS:,} permutations (Freedman & Lane, 1983). "
        f"Intervals for {apa.ETA} and {apa.D} are from the noncentral {apa.F} and {apa.T} "
        "distributions. Tests are two-sided at α = .05, with no correction across measures. "
    )
    report.add(
        Heading("Methods"),
        Paragraph(methods.scoring_methods(design.dataset, scores)),
        Paragraph(analysis + methods.software()),
    )
    if scores:
        report.add(Paragraph(f"{methods.SOURCES} {methods.CAUTION}"))


def _main_table(fits: dict[str, Fit], measures: dict[str, _Measure]) -> CsvTable:
    table = CsvTable(["effect", "F", "df1", "df2", "p", "partial_eta_squared"])
    is_corrected, is_named = next(iter(fits.values())).model.conditions > 2, len(measures) > 1
    if is_corrected:
        table.columns.append("p_greenhouse_geisser")
    if is_named:
        table.columns.append("measure")
    names = {each.column: each.score or each.column for each in measures.values()}
    for column, fit in fits.items():
        for name, (f, df1, df2, p, eta, corrected) in fit.effects.items():
            further: list[Cell] = [corrected] if is_corrected else []
            if is_named:
                further.append(names[column])
            table.rows.append([name, f, df1, df2, p, eta.value, *further])
    return table


def _export(
    report: Report,
    design: Design,
    orders: dict[str, str],
    values: dict[str, Floats],
    tested: list[str],
) -> None:
    """Groups first appear in the report's order, which is how the R script numbers them."""
    columns = [*_DESIGN_COLUMNS, *values]
    for name in design.covariates:
        columns.append(r_name(name, columns))
    report.data = CsvTable(columns)
    report.settings = {
        "measures": tested,
        "covariates": columns[len(columns) - len(design.covariates) :],
    }
    for group in design.groups:
        for place, who in enumerate(design.participants):
            for number, condition in enumerate(design.conditions if who.group == group else ()):
                cells = (float(each[place, number]) for each in values.values())
                report.data.rows.append(
                    [
                        *(who.code, group, condition, orders.get(who.code)),
                        *(None if np.isnan(cell) else cell for cell in cells),
                        *map(who.covariates.get, design.covariates),
                    ]
                )
