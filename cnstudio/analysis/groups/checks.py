"""Whether the results stand: their assumptions, and the order of conditions."""

import warnings
from collections.abc import Mapping

import numpy as np
from scipy import stats

from cnstudio.analysis.cells import holds_numbers, natural_order, quoted
from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.fitting import GROUP, ORDER, Fit, checked_model
from cnstudio.analysis.groups.measure_section import (
    EFFECT_HEADER,
    effect_cells,
    effect_titles,
    record_effect,
)
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.stats.intervals import ALPHA
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.reports.document import Report, ReportTable


def add_assumptions(report: Report, fits: Mapping[str, Fit]) -> None:
    """`fits` is by each measure's column in the exported data, here and below."""
    rows, unequal = [], []
    for key, fit in fits.items():
        for number, condition in enumerate(fit.sample.design.conditions):
            residuals, groups = fit.model.residuals[:, number].round(14), fit.sample.groups
            tests = [np.nan] * 4
            if varies(fit.sample.values[:, number]):
                with warnings.catch_warnings(action="ignore"):  # of very small or large samples
                    spread = stats.levene(*(residuals[groups == each] for each in set(groups)))
                    tests = [
                        *stats.shapiro(residuals),
                        float(spread.statistic),
                        float(spread.pvalue),
                    ]
            w, normal_p, f, equal_p = (each if np.isfinite(each) else np.nan for each in tests)
            report.record(key, "assumptions", number + 1, W=w, W_p=normal_p, F=f, F_p=equal_p)
            cells = [apa.bounded(w), apa.p_value(normal_p), apa.number(f), apa.p_value(equal_p)]
            rows.append([fit.title if not number else "", condition, *cells])
            if equal_p < ALPHA and np.ptp(np.bincount(groups)):
                unequal.append(fit.title)
    if titles := apa.listed([*dict.fromkeys(unequal)]):
        report.caution(
            f"The groups differ in size, and in the spread of {titles}. "
            "Both kinds of p are then too small if the smaller group varies more."
        )
    within = next(iter(fits.values())).sample.design.within
    header = ["Measure", within, f"Shapiro-Wilk {apa.italic('W')}", apa.P, f"Levene {apa.F}", apa.P]
    note = (
        "On the residuals; Levene's test is centred on medians. A small p casts doubt on "
        "normality, or on equal variances. The permutation tests do not assume normality."
    )
    report.add(ReportTable("Normality and equality of variances", header, rows, note, labels=2))


def read_orders(design: Design, column: str) -> dict[str, str]:
    """Each participant's, from a column that names it or that numbers their trials."""
    dataset = design.dataset
    labels = dataset.labels(column)
    named = {
        each.code: {labels[row] for rows in each.rows.values() for row in rows} - {None}
        for each in design.participants
    }
    if all(len(each) <= 1 for each in named.values()):
        return {code: str(*each) for code, each in named.items() if each}
    if not holds_numbers(dataset.cells(column)):
        raise UserError(
            f"The column {quoted(column)} must name one order for each participant, or number "
            "their trials."
        )
    places = design.cell_values(dataset.numbers(column))
    return {
        each.code: ", then ".join(design.conditions[number] for number in np.argsort(own))
        for each, own in zip(design.participants, places, strict=True)
        if len(set(own)) == len(own) and not np.isnan(own).any()
    }


def add_order_check(report: Report, fits: Mapping[str, Fit], orders: Mapping[str, str]) -> None:
    rows, affected = [], []
    for key, fit in fits.items():
        sample, titles = fit.sample, effect_titles(fit)
        known = [each.code in orders for each in sample.participants]
        own = [orders[each.code] for each in sample.participants if each.code in orders]
        levels = sorted(set(own), key=natural_order)
        codes, groups = np.array([levels.index(each) for each in own]), sample.groups[known]
        try:
            if len(levels) < 2:
                raise UserError("Everyone had the same order, so it is confounded with condition.")
            if len(set(zip(codes, groups, strict=True))) < len(levels) * len(sample.design.groups):
                raise UserError("Not every order occurs in every group.")
            covariates = {name: values[known] for name, values in sample.covariates.items()}
            factors = {GROUP: groups, ORDER: codes}
            model = checked_model(sample.values[known], factors, covariates, fit.title)
        except UserError as problem:
            if (message := f"Order could not be checked. {problem}") not in report.messages:
                report.caution(message)
            continue
        for name, title, term, within in (
            ("order", "order", (ORDER,), False),
            ("order_within", f"order × {titles['within']}", (ORDER,), True),
            ("three_way", f"order × {titles['interaction']}", (GROUP, ORDER), True),
            ("interaction", f"{titles['interaction']}, given order", (GROUP,), True),
        ):
            record_effect(report, effect := model.effect(term, within), key, "order", name)
            rows.append([fit.title if name == "order" else "", title, *effect_cells(effect)])
            if ORDER in term and effect.corrected_p < ALPHA:
                affected.append(f"{fit.title} ({title}, {apa.p_is(effect.corrected_p)})")
    if not rows:
        return
    if affected:
        report.caution(f"The order of conditions may matter for {apa.listed(affected)}.")
    else:
        report.say("No effect of the order of conditions was significant.")
    note = (
        "The same model, with order as a second factor between participants. Order × condition "
        "is practice or fatigue; order alone can be carry-over from the first condition."
    )
    report.add(
        ReportTable("The order check", ["Measure", "Effect", *EFFECT_HEADER], rows, note, labels=2)
    )
