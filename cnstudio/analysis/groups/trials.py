"""Whether a study's trials went as planned: the flagged ones, and the manipulation checks."""

from collections import Counter

import numpy as np

from cnstudio.analysis.cells import natural_order, tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.effects import EFFECT_HEADER, effect_cells, record_effect
from cnstudio.analysis.groups.factors import CONDITION
from cnstudio.analysis.groups.fitting import Fit, Sample
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.reports.document import Paragraph, Report, ReportTable
from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.checks import LOUDEST
from cnstudio.study.protocol.definition import Question
from cnstudio.study.running.flags import FLAG_TITLES


def why_excluded(dataset: Dataset) -> list[str]:
    """For each row, where it is a trial that a study excluded."""
    usual = [FLAG_TITLES[Kind.AUDIO_FAILED] if dataset.is_of_a_study else ""] * len(dataset.rows)
    column = "trial_exclusion_reason"
    reasons = dataset.cells(column) if dataset.has(column) else usual
    pairs = zip(reasons, dataset.excluded_trials(), strict=True)
    return [tidy(reason) if is_excluded else "" for reason, is_excluded in pairs]


def add_flagged_trials(report: Report, dataset: Dataset) -> None:
    excluded, counted = np.array(dataset.excluded_trials()), ~np.array(dataset.marked("excluded"))
    conditions = np.array(dataset.cells(CONDITION) if dataset.has(CONDITION) else "")
    levels = sorted(set(conditions.flat) - {""}, key=natural_order)
    flagged = {flag: counted & dataset.marked(flag) for flag in FLAG_TITLES}
    if dataset.study:
        rule = [
            t for flag, t in FLAG_TITLES.items() if flag in dataset.study.protocol.exclude_flagged
        ]
        sentence = (
            f"excludes a trial if {' or if '.join(rule)}" if rule else "excludes no flagged trial"
        )
        report.add(Paragraph(f"The protocol {sentence}."))
    reasons = Counter(np.array(why_excluded(dataset))[excluded & counted])
    if reasons:
        causes = "; ".join(f"{why or 'no reason given'}: {n:,}" for why, n in reasons.items())
        report.say(f"{apa.counted(reasons.total(), 'trial')} excluded ({causes}).")
    if kept := int(np.sum(flagged[Kind.AUDIO_FAILED] & ~excluded)):
        report.caution(f"The analysis keeps {apa.counted(kept, 'trial')} whose sound failed.")
    for column in [*filter(dataset.has, ("decibels_highest", "decibels"))][:1]:
        if loud := int(np.sum(counted & ~excluded & (dataset.numbers(column) > LOUDEST))):
            report.caution(f"The meter read over {LOUDEST} dB for {apa.counted(loud, 'trial')}.")
    rows = [
        [
            title.capitalize(),
            *(f"{np.sum(flagged[flag] & (conditions == level)):,}" for level in levels),
            f"{np.sum(flagged[flag] & excluded):,}",
        ]
        for flag, title in FLAG_TITLES.items()
        if flagged[flag].any()
    ]
    if rows:
        note = "Of participants who are not excluded. A trial may have several flags."
        header = ["Flag", *map(tidy, levels), "Excluded"]
        report.add(ReportTable("Flagged trials", header, rows, note))
    else:
        report.add(Paragraph("No trial was flagged."))


def add_manipulation_checks(
    report: Report, design: Design, questions: dict[str, Question]
) -> dict[str, Sample]:
    """Returns those that could be tested. Both are by their columns in the exported data."""
    levels, rows, samples, alike = design.factors[CONDITION].levels, [], {}, []
    for key, question in questions.items():
        title = f"{tidy(question.text)} (1–{question.points})"
        sample = Sample(design, design.dataset.numbers(question.name), [])
        try:
            fit = Fit(sample, question.name)
        except UserError as problem:
            report.add(Paragraph(f"A manipulation check could not be made. {problem}"))
            continue
        samples[key], effect = sample, fit.model.effect((CONDITION,))
        means = [fit.mean({CONDITION: at}).difference.value for at in range(len(levels))]
        record_effect(report, effect, key, "check")
        for number, mean in enumerate(means, 1):
            report.record(key, "check", number, mean=mean)
        rows.append(
            [title, f"{len(sample.values):,}", *map(apa.number, means), *effect_cells(effect)]
        )
        if not effect.is_significant:
            alike.append(question.name)
    if alike:
        report.caution(f"The conditions do not differ significantly on {apa.listed(alike)}.")
    if rows:
        note = (
            "The questions after each trial, with each condition's mean and the effect of "
            "condition, in the same model as the measures."
        )
        header = ["Question", apa.N, *levels, *EFFECT_HEADER]
        report.add(ReportTable("Manipulation checks", header, rows, note))
    return samples
