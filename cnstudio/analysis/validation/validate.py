"""The whole validation, from a table to its report."""

from dataclasses import replace

import pandas as pd

from cnstudio.analysis import methods
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.validation import correlations
from cnstudio.analysis.validation.cases import Cases, gather_cases
from cnstudio.analysis.validation.fairness import add_fairness
from cnstudio.analysis.validation.incremental import add_incremental
from cnstudio.analysis.validation.length import add_length_analysis
from cnstudio.analysis.validation.reliability import add_reliability
from cnstudio.analysis.validation.selection import is_repeated, select
from cnstudio.progress import Progress
from cnstudio.reports import apa
from cnstudio.reports.document import CsvTable, Heading, Paragraph, Report

_MAIN_COLUMNS = (
    *("pearson", "pearson_low", "pearson_high", "pearson_p"),
    *("spearman", "spearman_low", "spearman_high", "spearman_p"),
    *("auc", "auc_low", "auc_high"),
    *("r2_before", "r2_after", "r2_gain", "r2_gain_p"),
)


def validate(dataset: Dataset, request: Validation, session: ScoringSession) -> Work[Report]:
    if request.participant is None and dataset.has("participant"):
        request = replace(request, participant="participant")
    selection = select(dataset, request)
    cases = yield from gather_cases(selection, request, session)
    yield Progress("Testing", 0, 1)
    is_averaged = is_repeated(cases.texts)
    size = apa.counted(len(cases.texts), "text" if dataset.text_column else "row")
    if is_averaged:
        size += f" by {apa.counted(len(cases.frame), 'participant')}"
    report = Report("Validation", f"{dataset.name}. {size}.", script="validation")
    report.settings = {"averaged": is_averaged, "prompts": [], "groups": []}
    report.settings |= {
        name: getattr(cases, name)
        for name in ("scores", "leads", "rivals", "raters", "covariates", "also")
    }
    averaged = "One person's texts are not independent, so tests are on each participant's means."
    if notes := [*selection.notes, averaged] if is_averaged else selection.notes:
        report.say(" ".join(notes))
    for caution in selection.cautions:
        report.caution(caution)
    correlations.add_correlations(report, cases, selection.criterion)
    for add in (correlations.add_comparisons, add_incremental, correlations.add_further_ratings):
        yield None
        add(report, cases)
    yield from add_reliability(report, cases)
    add_fairness(report, cases)
    if request.length:
        yield report  # to be read during the wait
        yield from add_length_analysis(report, cases.dataset, request.only == "dsi", session)
    _add_methods(report, cases, selection.criterion)
    report.main = CsvTable(["score", "n", *_MAIN_COLUMNS])
    for key in (name.removesuffix("/n") for name in report.statistics if name.endswith("/n")):
        figures = (report.statistics.get(f"{key}/{column}") for column in _MAIN_COLUMNS)
        count = int(report.statistics[f"{key}/n"])
        report.main.rows.append([cases.names.get(key, key), count, *figures])
    _export(report, cases)
    return report


def _add_methods(report: Report, cases: Cases, criterion: str) -> None:
    sentences = [
        f"The criterion was {criterion}. Intervals are 95%: by Fisher's transformation for "
        f"{apa.R}, with Bonett and Wright's (2000) standard error for ρ, and DeLong's for the AUC. "
        "Tests are two-sided, and uncorrected unless a table says so."
    ]
    if "centroid_distance" in cases.scores:
        sentences.append(
            "The baselines are the CN paper's: perplexity, the cosine distance from the corpus's "
            "mean embedding, the sum of the two once standardised, and their product."
        )
    if "perplexity" in cases.ours:
        sentences.append(
            "The language model may have met published texts in training, which would lower "
            "their perplexity."
        )
    described = {
        "Word frequency": "the mean Zipf value of a text's words in wordfreq",
        "Readability": "the Flesch-Kincaid grade, with syllables counted from the spelling",
        "MTLD": "McCarthy and Jarvis's (2010) lexical diversity",
    }
    for key in cases.covariates:
        if cases.names[key] != (title := cases.titles[key]) and title in described:
            sentences.append(f"{title} is {described[title]}.")
    report.add(
        Heading("Methods"),
        Paragraph(methods.scoring_methods(cases.dataset, cases.ours)),
        Paragraph(" ".join([*sentences, methods.software()])),
    )
    if cases.ours:
        report.add(Paragraph(f"{methods.SOURCES} {methods.CAUTION}"))


def _export(report: Report, cases: Cases) -> None:
    """Groups and prompts are numbered as in the report, so that the script need not name them."""
    frame = cases.texts.copy()
    frame.insert(0, "data.row", cases.dataset.row_numbers)
    for role in ("group", "prompt"):
        levels = report.settings.pop(f"{role}s")
        if isinstance(levels, list) and levels:
            numbers = frame[role].map({level: place for place, level in enumerate(levels, 1)})
            frame.insert(1, f"{role}.number", numbers.astype("Int64"))
    rows = frame.astype(object).where(pd.notna(frame), None).to_numpy().tolist()
    report.data = CsvTable([*frame.columns], rows)
