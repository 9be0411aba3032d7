"""The whole group-by-condition analysis, from a table to its report."""

from typing import NamedTuple

from cnstudio.analysis import methods
from cnstudio.analysis.cells import fold
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.groups import outputs, trials
from cnstudio.analysis.groups.assumptions import add_assumptions
from cnstudio.analysis.groups.demographics import add_demographics
from cnstudio.analysis.groups.design import Design, names_of
from cnstudio.analysis.groups.factors import CONDITION
from cnstudio.analysis.groups.fitting import Fit, Sample
from cnstudio.analysis.groups.flow import add_flow
from cnstudio.analysis.groups.measure_section import BOUNDS, add_measure
from cnstudio.analysis.groups.openings import check_openings
from cnstudio.analysis.groups.order import add_order_checks, read_orders
from cnstudio.analysis.groups.predictions import add_predictions
from cnstudio.analysis.groups.procedure import add_procedure
from cnstudio.analysis.groups.quality import add_ceiling, add_cell_quality, add_left_out
from cnstudio.analysis.report_files import r_name
from cnstudio.analysis.requests import USUAL_MEASURES, GroupByCondition
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.anova import PERMUTATIONS
from cnstudio.errors import UserError
from cnstudio.progress import Progress
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Paragraph, Report
from cnstudio.scoring.scores import MIN_WORDS, Status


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
    orders = read_orders(design, request.order)
    design.dataset, measures = yield from _measures(design, request, session)
    dataset, because = design.dataset, _why_missing(design.dataset)
    samples, fits, problems = {}, {}, {}
    for done, (key, measure) in enumerate(measures.items()):
        yield Progress("Testing", done, len(measures))
        samples[key] = Sample(design, dataset.numbers(measure.column), because)
        try:
            fits[key] = Fit(samples[key], measure.title)
        except UserError as problem:
            problems[key] = problem
        else:
            fits[key].permutation_p  # noqa: B018 (the slow part, here under the progress bar)
    if not fits:
        raise next(iter(problems.values()))

    report = Report("Group by condition", _subtitle(design), script="group-by-condition")
    for note in dataset.notes:
        report.caution(note)
    add_predictions(report, design, {each.score: fits.get(key) for key, each in measures.items()})
    checked = _add_study(report, fits, measures)
    report.add(Heading("The data" if dataset.study else "Participants and texts"))
    if dataset.is_of_a_study:
        trials.add_flagged_trials(report, dataset)
    add_left_out(report, design, {measures[key].title: each for key, each in samples.items()})
    yield from add_cell_quality(report, design)
    if any(each.score in BOUNDS for each in measures.values()):
        add_ceiling(report, design)
    for key, measure in measures.items():
        yield None
        report.add(Heading(measure.title))
        if key in fits:
            add_measure(report, fits[key], key, BOUNDS.get(measure.score, ()))
        else:
            report.caution(str(problems[key]))

    report.add(Heading("Checks"))
    add_assumptions(report, fits)
    add_order_checks(report, fits, orders)
    ours = {key: measures[key].score for key in fits if measures[key].score not in ("", "words")}
    openings: dict[str, Sample] = {}
    if request.first_words != 0:
        openings = yield from check_openings(report, fits, ours, request.first_words, session)
    _add_methods(report, design, [each.score for each in measures.values() if each.score])

    named = {measures[key].score or measures[key].column: fit for key, fit in fits.items()}
    report.main = outputs.main_table(named, is_named=len(measures) > 1)
    report.settings = {"measures": list(fits), "checks": list(checked)}
    exported = {key: fit.sample for key, fit in fits.items()}
    exported |= {f"{key}_opening": sample for key, sample in openings.items()}
    outputs.export_data(report, design, orders, exported | checked)
    return report


def _add_study(
    report: Report, fits: dict[str, Fit], measures: dict[str, _Measure]
) -> dict[str, Sample]:
    """A paper's Participants and Procedure. Returns the samples of the manipulation checks."""
    design = (first := next(iter(fits.values()))).design
    if not (record := design.dataset.study):
        return {}
    primary = record.protocol.primary_outcome
    fit = next((fit for key, fit in fits.items() if measures[key].score == primary), first)
    report.add(Heading("Participants"))
    add_flow(report, record.flow, fit.sample, fit.title)
    add_demographics(report, record, fit.sample)
    report.add(Heading("Procedure"))
    add_procedure(report, record.protocol, design.dataset)
    if CONDITION not in design.factors:
        return {}
    taken = _taken(design, measures)
    questions = {r_name(f"asked {each.name}", taken): each for each in record.protocol.questions}
    return trials.add_manipulation_checks(report, design, questions)


def _taken(design: Design, measures: dict[str, _Measure]) -> list[str]:
    return [*outputs.design_columns(design), *measures, *(f"{key}_opening" for key in measures)]


def _measures(
    design: Design, request: GroupByCondition, session: ScoringSession
) -> Work[tuple[Dataset, dict[str, _Measure]]]:
    """By their names in the exported data. Texts are scored only if a measure calls for it."""
    dataset = design.dataset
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
        measure = _Measure(column or dataset.spelt(scores.get(score, score)), score)
        measures[r_name(score or column, _taken(design, measures))] = measure
    return dataset, measures


def _why_missing(dataset: Dataset) -> list[str]:
    unscored = ("" if each == Status.OK else each.replace("_", " ") for each in dataset.statuses())
    return [a or b for a, b in zip(trials.why_excluded(dataset), unscored, strict=True)]


def _subtitle(design: Design) -> str:
    groups = [each.group for each in design.participants]
    sizes = ", ".join(f"{group}: {groups.count(group):,}" for group in design.groups)
    sizes = f" ({sizes})" if design.between else ""
    return f"{design.dataset.name}. {apa.counted(len(groups), 'participant')}{sizes}."


def _add_methods(report: Report, design: Design, scores: list[str]) -> None:
    covariates = f" The covariates, centred, were {apa.listed(design.covariates)}."
    factors = " × ".join(
        f"{len(each.levels)} ({each.name}: {', '.join(each.levels)})"
        for each in design.factors.values()
    )
    kinds = f" Within participants: {names_of(design.within)}." if design.within else ""
    analysis = (
        f"Each measure was analysed in a {factors} {design.kind} with Type III sums of squares, on "
        f"the participants who had it in every condition.{kinds if len(design.factors) > 2 else ''}"
        f"{covariates if design.covariates else ''}"
        f"{' Repeated texts in a condition were averaged.' if design.is_averaged else ''} "
        "An effect was called significant only if it was so also in a Welch test, in which each "
        "group has its own variances, and whose degrees of freedom are by Box's approximation. "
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
