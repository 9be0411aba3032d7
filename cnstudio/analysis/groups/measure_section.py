"""A measure's part of the report: its sentences, plot, means, ANOVA and simple effects."""

import math
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np

from cnstudio.analysis.groups.design import joined, names_of
from cnstudio.analysis.groups.effects import (
    EFFECT_HEADER,
    P_PERMUTED,
    P_WELCH,
    both_ps,
    effect_cells,
    record_effect,
)
from cnstudio.analysis.groups.factors import Factor
from cnstudio.analysis.groups.fitting import Fit, Levels, covariate_key
from cnstudio.analysis.stats.anova import PERMUTATIONS, crossings, deciding_p
from cnstudio.analysis.stats.correlation import holm
from cnstudio.analysis.stats.intervals import ALPHA, Estimate
from cnstudio.reports import apa
from cnstudio.reports.document import (
    Figure,
    GroupLines,
    InteractionPlot,
    Paragraph,
    Report,
    ReportTable,
)

Bounds = tuple[int, ...]  # the values at which a score piles up

BOUNDS: dict[str, Bounds] = {"surprise": (0, 1), "cn": (0,)}
_SHARE_WORTH_A_CAUTION = 0.2


def add_measure(report: Report, fit: Fit, key: str, bounds: Bounds) -> None:
    """`key` is the measure's column in the exported data."""
    decimals = apa.decimals_for(float(fit.sample.values.std()))
    report.add(Paragraph(_sentences(fit, is_permuted=bool(bounds))))
    for term, effect in fit.effects.items():
        if effect.corrected_p < ALPHA and not effect.is_significant:
            report.caution(
                f"On {fit.title}, {fit.design.title_of(term)} is not significant once the groups "
                f"may differ in spread: {both_ps(effect)}."
            )
    if bounds and (share := float(np.mean(fit.sample.values == 0))) >= _SHARE_WORTH_A_CAUTION:
        report.caution(
            f"{fit.title} is at its floor of 0 for {share:.0%} of the values, which is far from "
            "normal. Rely on the permutation tests."
        )
    _add_means(report, fit, key, decimals, bounds)
    _add_anova(report, fit, key)
    _add_simple_effects(report, fit, key, decimals)


def _sentences(fit: Fit, *, is_permuted: bool) -> str:
    sentences = []
    for term, effect in fit.effects.items():
        title, epsilon = fit.design.title_of(term), fit.model.sphericity(term).epsilon
        df1, df2 = (f"{round(each * epsilon, 2):g}" for each in (effect.df1, effect.df2))
        subject = f"The {title} interaction" if term[1:] else f"The effect of {title}"
        permuted = f"permutation {apa.p_is(fit.permutation_p[term])}, " if is_permuted else ""
        eta, interval = apa.share(effect.eta, 3)
        sentences.append(
            f"{subject} was {'' if effect.is_significant else 'not '}significant, "
            f"{apa.F}({df1}, {df2}) = {apa.number(effect.f)}, {both_ps(effect)}, "
            f"{permuted}{apa.ETA} = {eta}, {apa.CI} {interval}."
        )
    if fit.is_corrected:
        sentences.append("Tests are Greenhouse-Geisser corrected.")
    return " ".join(sentences)


def _combinations(factors: Iterable[Factor]) -> list[Levels]:
    """In the order of a design's groups and conditions."""
    sizes = {each.key: range(len(each.levels)) for each in factors}
    return [dict(zip(sizes, levels, strict=True)) for levels in product(*sizes.values())]


def _add_means(report: Report, fit: Fit, key: str, decimals: int, bounds: Bounds) -> None:
    design, rows = fit.design, []
    is_adjusted = bool(design.covariates)
    means = [
        [fit.mean(group | condition).difference for condition in _combinations(design.within)]
        for group in _combinations(design.between)
    ]
    for g, group in enumerate(design.groups):
        values = fit.sample.of_group(g)
        for c, (condition, cell) in enumerate(zip(design.conditions, values.T, strict=True)):
            report.record(key, "mean", g + 1, c + 1, estimate=means[g][c])
            spread = (np.median(cell), cell.mean(), cell.std(ddof=1))
            rows.append(
                [
                    *design.labels(group, condition),
                    f"{len(cell):,}",
                    *(apa.number(float(each), decimals) for each in spread),
                    *apa.estimate(means[g][c], decimals)[0 if is_adjusted else 1 :],
                    *(apa.percent(float(np.mean(cell == bound))) for bound in bounds),
                ]
            )
    kind = "means adjusted for the covariates" if is_adjusted else "means"
    mark = "thin line" if design.within else "small mark"
    shown = f"Each {mark} is one participant. Large marks are {kind}, with 95% intervals."
    title = f"{fit.title} by {names_of([*design.factors.values()])}"
    report.add(Figure(title, _plot(fit, means), shown))
    header = [*design.header, apa.N, apa.italic("Mdn"), apa.M, apa.SD]
    header += [f"Adjusted {apa.M}", apa.CI] if is_adjusted else [apa.CI]
    header += [f"At {bound}" for bound in bounds]
    note = f"Intervals are for the {kind}, with the error pooled over groups."
    title = f"Descriptive statistics for {fit.title}"
    report.add(ReportTable(title, header, rows, note, labels=len(design.factors)))


def _plot(fit: Fit, means: list[list[Estimate]]) -> InteractionPlot:
    """With no factor within participants, the last of the others goes across."""
    design = fit.design
    if design.within:
        lines = [
            GroupLines(group, fit.sample.of_group(g).tolist(), [(*mean,) for mean in means[g]])
            for g, group in enumerate(design.groups)
        ]
        return InteractionPlot(fit.title, list(design.conditions), lines)
    across, named = design.between[-1].levels, dict[str, GroupLines]()
    for g, levels in enumerate(design.groups.values()):
        name = joined(levels[:-1]) or "all"
        line = named.setdefault(name, GroupLines(name, [], []))
        line.means.append((*means[g][0],))
        for (value,) in fit.sample.of_group(g).tolist():
            line.participants.append([value if at == levels[-1] else math.nan for at in across])
    return InteractionPlot(fit.title, across, list(named.values()))


def _add_anova(report: Report, fit: Fit, key: str) -> None:
    design, rows = fit.design, []
    within = crossings([each.key for each in design.within])
    terms = [(term, design.name_of(term), design.title_of(term)) for term in design.terms]
    for number, name in enumerate(design.covariates, 1):
        terms.append(((covariate_key(name),), f"covariate{number}", name))
        terms += [
            (
                (covariate_key(name), *term),
                f"covariate{number}_{design.name_of(term)}",
                f"{name} × {design.title_of(term)}",
            )
            for term in within
        ]
    for term, name, title in terms:
        record_effect(report, effect := fit.effects.get(term) or fit.model.effect(term), key, name)
        permuted = fit.permutation_p.get(term, np.nan)
        report.record(key, name, permutation_p=permuted)
        corrected = [apa.p_value(effect.corrected_p)] if fit.is_corrected else []
        rows.append([title, *effect_cells(effect), *corrected, apa.p_value(permuted)])
    p_corrected = apa.subscripted(apa.P, "GG")
    header = ["Effect", *EFFECT_HEADER, *([p_corrected] if fit.is_corrected else []), P_PERMUTED]
    note = (
        f"{apa.italic('N')} = {len(fit.sample.values):,}. Type III sums of squares. {P_WELCH} lets "
        f"each group have its own spread, and {P_PERMUTED} is from {PERMUTATIONS:,} permutations."
    )
    if fit.is_corrected:
        note += f" {p_corrected} has the Greenhouse-Geisser correction."
    for term in within:
        if any(len(design.factors[each].levels) > 2 for each in term):
            w, p, epsilon = fit.model.sphericity(term)
            report.record(
                key, "sphericity", *(term if within[1:] else ()), W=w, p=p, epsilon=epsilon
            )
            note += (
                f" For {design.title_of(term)}, ε = {apa.bounded(epsilon)}, and Mauchly's "
                f"{apa.italic('W')} = {apa.bounded(w)}, {apa.p_is(p)}."
            )
    report.add(
        ReportTable(f"{design.kind[0].upper()}{design.kind[1:]} on {fit.title}", header, rows, note)
    )


def _add_simple_effects(report: Report, fit: Fit, key: str, decimals: int) -> None:
    factors, rows = fit.design.factors, []
    for factor in factors.values():
        places = _combinations(each for each in factors.values() if each is not factor)
        tests = {
            (a, b, number): fit.difference(factor.key, a, b, at)
            for number, at in enumerate(places)
            for a, b in combinations(range(len(factor.levels)), 2)
        }
        adjusted = holm([deciding_p(each.p, each.welch_p) for each in tests.values()])
        for ((a, b, number), test), corrected in zip(tests.items(), adjusted, strict=True):
            place = (key, f"{factor.key}s", number + 1, f"{a + 1}-{b + 1}")
            report.record(*place, estimate=test.difference, t=test.t, p=test.p, d=test.d)
            report.record(*place, p_welch=test.welch_p, p_holm=corrected)
            fixed = joined(factors[each].levels[level] for each, level in places[number].items())
            rows.append(
                [
                    f"{fixed}{': ' if fixed else ''}{factor.levels[a]} − {factor.levels[b]}",
                    *apa.estimate(test.difference, decimals),
                    apa.number(test.t),
                    *map(apa.p_value, (test.p, test.welch_p, corrected)),
                    *apa.estimate(test.d),
                ]
            )
    header = ["Comparison", "Difference", apa.CI, f"{apa.T}({fit.model.df})", apa.P, P_WELCH]
    header += [apa.subscripted(apa.P, "Holm"), apa.D, apa.CI]
    note = (
        f"Holm's correction is of the larger {apa.P}, among the comparisons of each factor. "
        f"{apa.D} divides by the pooled {'residual ' if fit.design.covariates else ''}{apa.SD}: of "
        f"the scores between participants, and of the changes within them "
        f"({apa.subscripted(apa.D, 'z')})."
    )
    if any(apa.NONE in row for row in rows):
        note += f" {apa.NONE} marks values that do not vary."
    report.add(ReportTable(f"Simple effects on {fit.title}", header, rows, note))
