"""Whether the order of the conditions, or of the visits, made a difference."""

from collections.abc import Mapping

import numpy as np

from cnstudio.analysis.cells import holds_numbers, natural_order, quoted
from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.effects import EFFECT_HEADER, both_ps, effect_cells, record_effect
from cnstudio.analysis.groups.factors import CONDITION, Factor
from cnstudio.analysis.groups.fitting import Fit
from cnstudio.analysis.stats.anova import MixedModel, Term
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.reports.document import Paragraph, Report, ReportTable

Orders = dict[str, str]  # by participant


def read_orders(design: Design, chosen: str | None) -> dict[str, Orders]:
    """By factor. `chosen` is the column for the conditions: None looks for one, and "" for none."""
    orders = {}
    for factor in design.within:
        if factor.key == CONDITION and chosen is not None:
            found = _orders_in(design, factor, chosen) if chosen else {}
        else:
            found = _usual_orders(design, factor)
        # A further factor, such as before and after, may well have one order for everyone.
        if len(set(found.values())) > (factor.key != CONDITION):
            orders[factor.key] = found
    return orders


def add_order_checks(report: Report, fits: Mapping[str, Fit], orders: dict[str, Orders]) -> None:
    """`fits` is by each measure's column in the exported data."""
    for factor in next(iter(fits.values())).design.within:
        if factor.key in orders:
            _add_check(report, fits, factor, orders[factor.key])
        elif factor.key == CONDITION:
            text = "Order was not checked, as no column gives the order of conditions."
            report.add(Paragraph(text))


def _usual_orders(design: Design, factor: Factor) -> Orders:
    columns = [f"{factor.name}_order", *(("order", "position") if factor.key == CONDITION else ())]
    for column in filter(design.dataset.has, columns):
        try:
            return _orders_in(design, factor, column)
        except UserError:  # it was not asked for, and may mean something else
            continue
    return {}


def _orders_in(design: Design, factor: Factor, column: str) -> Orders:
    """From a column that names each participant's, or that numbers their trials."""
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
    cells = design.cell_values(dataset.numbers(column))
    levels = np.array([each[design.within.index(factor)] for each in design.conditions.values()])
    places = np.transpose([cells[:, levels == level].mean(axis=1) for level in factor.levels])
    return {
        each.code: ", then ".join(factor.levels[number] for number in np.argsort(own))
        for each, own in zip(design.participants, places, strict=True)
        if len(set(own)) == len(own) and not np.isnan(own).any()
    }


def _model_with(fit: Fit, factor: Factor, orders: Orders) -> MixedModel:
    sample = fit.sample
    known = [each.code in orders for each in sample.participants]
    own = [orders[each.code] for each in sample.participants if each.code in orders]
    levels = sorted(set(own), key=natural_order)
    if len(levels) < 2:
        raise UserError(f"Everyone had the same order, so it is confounded with {factor.name}.")
    codes = np.array([levels.index(each) for each in own])
    cells = set(zip(codes, sample.groups[known], strict=True))
    if len(cells) < len(levels) * len(fit.design.groups):
        raise UserError("Not every order occurs in every group.")
    return sample.model(fit.title, known, **{factor.order_key: codes})


def _terms(design: Design, factor: Factor) -> list[tuple[str, str, Term]]:
    """Each with its name for the R script, and its title."""
    order, lead = factor.order_key, [each.key for each in design.between[:1]]
    title = design.title_of((*lead, factor.key))
    three_way = ("three_way", f"order × {title}", (*lead, order, factor.key))
    return [
        ("order", "order", (order,)),
        ("order_within", f"order × {factor.name}", (order, factor.key)),
        *([three_way] if lead else []),
        ("interaction", f"{title}, given order", (*lead, factor.key)),
    ]


def _add_check(report: Report, fits: Mapping[str, Fit], factor: Factor, orders: Orders) -> None:
    rows, affected = [], []
    subject = "order of conditions" if factor.key == CONDITION else f"{factor.name} order"
    for key, fit in fits.items():
        try:
            model = _model_with(fit, factor, orders)
        except UserError as problem:
            message = f"The {subject} could not be checked. {problem}"
            if message not in report.messages:
                report.caution(message)
            continue
        for name, title, term in _terms(fit.design, factor):
            record_effect(report, effect := model.effect(term), key, factor.order_key, name)
            rows.append([fit.title if name == "order" else "", title, *effect_cells(effect)])
            if factor.order_key in term and effect.is_significant:
                affected.append(f"{fit.title} ({title}, {both_ps(effect)})")
    if not rows:
        return
    if affected:
        report.caution(f"The {subject} may matter for {apa.listed(affected)}.")
    else:
        report.say(f"No effect of the {subject} was significant.")
    note = (
        f"The same model, with order as a further factor between participants. Order × "
        f"{factor.name} is practice or fatigue; order alone can be carry-over from the first."
    )
    title = "The order check" if factor.key == CONDITION else f"The check of {subject}"
    report.add(ReportTable(title, ["Measure", "Effect", *EFFECT_HEADER], rows, note, labels=2))
