"""A measure's part of the report: its sentences, plot, means, ANOVA and simple effects."""

from itertools import combinations

import numpy as np

from cnstudio.analysis.groups.fitting import EFFECTS, Fit
from cnstudio.analysis.stats.anova import PERMUTATIONS, Contrast, Effect
from cnstudio.analysis.stats.correlation import holm
from cnstudio.analysis.stats.intervals import ALPHA
from cnstudio.reports import apa
from cnstudio.reports.document import (
    Figure,
    GroupLines,
    InteractionPlot,
    Paragraph,
    Report,
    ReportTable,
)

EFFECT_HEADER = [apa.F, apa.DF, apa.P, apa.ETA, apa.CI]
_FLOOR_WORTH_A_CAUTION = 0.2


def effect_titles(fit: Fit) -> dict[str, str]:
    between, within = fit.sample.design.between, fit.sample.design.within
    return {"between": between, "within": within, "interaction": f"{between} × {within}"}


def effect_cells(effect: Effect) -> list[str]:
    tested = [apa.number(effect.f), f"{effect.df1}, {effect.df2}", apa.p_value(effect.p)]
    return [*tested, *apa.share(effect.eta, 3)]


def record_effect(report: Report, effect: Effect, *place: str) -> None:
    f, df1, df2, p, eta, corrected_p = effect
    report.record(*place, F=f, df1=df1, df2=df2, p=p, p_gg=corrected_p, eta=eta)


def add_measure(report: Report, fit: Fit, key: str, has_floor: bool) -> None:
    """`key` is the measure's column in the exported data."""
    decimals = apa.decimals_for(float(fit.sample.values.std()))
    report.add(Paragraph(_sentences(fit, has_floor)))
    at_floor = float(np.mean(fit.sample.values == 0))
    if has_floor and at_floor >= _FLOOR_WORTH_A_CAUTION:
        report.caution(
            f"{fit.title} is at its floor of 0 for {at_floor:.0%} of the values, which is far "
            "from normal. Rely on the permutation tests."
        )
    _add_means(report, fit, key, decimals, has_floor)
    _add_anova(report, fit, key)
    _add_simple_effects(report, fit, key, decimals)


def _sentences(fit: Fit, has_floor: bool) -> str:
    sentences, is_corrected = [], fit.model.conditions > 2
    for name, title in effect_titles(fit).items():
        effect = fit.effects[name]
        epsilon = fit.model.sphericity().epsilon if is_corrected and name != "between" else 1
        df1, df2 = (f"{round(each * epsilon, 2):g}" for each in (effect.df1, effect.df2))
        subject = f"The {title} interaction" if name == "interaction" else f"The effect of {title}"
        permuted = f"permutation {apa.p_is(fit.permutation_p[name])}, " if has_floor else ""
        eta, interval = apa.share(effect.eta, 3)
        sentences.append(
            f"{subject} was {'not ' if effect.corrected_p >= ALPHA else ''}significant, "
            f"{apa.F}({df1}, {df2}) = {apa.number(effect.f)}, {apa.p_is(effect.corrected_p)}, "
            f"{permuted}{apa.ETA} = {eta}, {apa.CI} {interval}."
        )
    if is_corrected:
        sentences.append("Tests are Greenhouse-Geisser corrected.")
    return " ".join(sentences)


def _add_means(report: Report, fit: Fit, key: str, decimals: int, has_floor: bool) -> None:
    design, rows, lines = fit.sample.design, [], []
    is_adjusted = bool(design.covariates)
    for g, group in enumerate(design.groups):
        values = fit.sample.of_group(g)
        means = [fit.mean(g, c).difference for c in range(len(design.conditions))]
        lines.append(GroupLines(group, values.tolist(), [(*mean,) for mean in means]))
        for c, (condition, cell) in enumerate(zip(design.conditions, values.T, strict=True)):
            report.record(key, "mean", g + 1, c + 1, estimate=means[c])
            spread = (np.median(cell), cell.mean(), cell.std(ddof=1))
            rows.append(
                [
                    *(group if not c else "", condition, f"{len(cell):,}"),
                    *(apa.number(float(each), decimals) for each in spread),
                    *apa.estimate(means[c], decimals)[0 if is_adjusted else 1 :],
                    *([apa.percent(float(np.mean(cell == 0)))] if has_floor else []),
                ]
            )
    kind = "means adjusted for the covariates" if is_adjusted else "means"
    plot = InteractionPlot(fit.title, design.conditions, lines)
    shown = f"Each thin line is one participant. Large marks are {kind}, with 95% intervals."
    report.add(Figure(f"{fit.title} by {design.between} and {design.within}", plot, shown))
    header = [design.between, design.within, apa.N, apa.italic("Mdn"), apa.M, apa.SD]
    header += [f"Adjusted {apa.M}", apa.CI] if is_adjusted else [apa.CI]
    if has_floor:
        header.append("At 0")
    note = f"Intervals are for the {kind}, with the error pooled over groups."
    report.add(ReportTable(f"Descriptive statistics for {fit.title}", header, rows, note, labels=2))


def _add_anova(report: Report, fit: Fit, key: str) -> None:
    design, titles = fit.sample.design, effect_titles(fit)
    effects = [(name, titles[name], fit.effects[name]) for name in EFFECTS]
    for number, name in enumerate(design.covariates, 1):
        effects += [
            (f"covariate{number}", name, fit.model.effect((name,), False)),
            (
                f"covariate{number}_within",
                f"{name} × {design.within}",
                fit.model.effect((name,), True),
            ),
        ]
    is_corrected, rows = fit.model.conditions > 2, []
    for name, title, effect in effects:
        record_effect(report, effect, key, name)
        permuted = fit.permutation_p.get(name, np.nan)
        report.record(key, name, permutation_p=permuted)
        corrected = [apa.p_value(effect.corrected_p)] if is_corrected else []
        rows.append([title, *effect_cells(effect), *corrected, apa.p_value(permuted)])
    header = ["Effect", *EFFECT_HEADER, *([apa.subscripted(apa.P, "GG")] if is_corrected else [])]
    note = (
        f"{apa.italic('N')} = {len(fit.sample.values):,}. Type III sums of squares. "
        f"{apa.subscripted(apa.P, 'perm')} is from {PERMUTATIONS:,} permutations."
    )
    if is_corrected:
        w, p, epsilon = fit.model.sphericity()
        report.record(key, "sphericity", W=w, p=p, epsilon=epsilon)
        note += (
            f" {apa.subscripted(apa.P, 'GG')} has the Greenhouse-Geisser correction, ε = "
            f"{apa.bounded(epsilon)}. Mauchly's {apa.italic('W')} = {apa.bounded(w)}, "
            f"{apa.p_is(p)}."
        )
    header.append(apa.subscripted(apa.P, "perm"))
    kind = "ANCOVA" if design.covariates else "ANOVA"
    report.add(ReportTable(f"Mixed {kind} on {fit.title}", header, rows, note))


def _add_simple_effects(report: Report, fit: Fit, key: str, decimals: int) -> None:
    design, rows = fit.sample.design, []
    families = (
        ("groups", design.groups, design.conditions, fit.between),
        ("conditions", design.conditions, design.groups, fit.within),
    )
    for family, compared, fixed, contrast in families:
        tests: dict[tuple[int, int, int], Contrast] = {
            (a, b, at): contrast(a, b, at)
            for at in range(len(fixed))
            for a, b in combinations(range(len(compared)), 2)
        }
        adjusted = holm([each.p for each in tests.values()])
        for ((a, b, at), test), corrected in zip(tests.items(), adjusted, strict=True):
            place = (key, family, at + 1, f"{a + 1}-{b + 1}")
            report.record(*place, estimate=test.difference, t=test.t, p=test.p, d=test.d)
            report.record(*place, p_holm=corrected)
            rows.append(
                [
                    f"{fixed[at]}: {compared[a]} − {compared[b]}",
                    *apa.estimate(test.difference, decimals),
                    apa.number(test.t),
                    *map(apa.p_value, (test.p, corrected)),
                    *apa.estimate(test.d),
                ]
            )
    header = ["Comparison", "Difference", apa.CI, f"{apa.T}({fit.model.df})", apa.P]
    header += [apa.subscripted(apa.P, "Holm"), apa.D, apa.CI]
    note = (
        "Holm's correction is made among the comparisons of groups, and among those of conditions. "
        f"{apa.D} divides by the pooled {'residual ' if design.covariates else ''}{apa.SD}: of the "
        f"scores between groups, and of the changes between conditions "
        f"({apa.subscripted(apa.D, 'z')})."
    )
    if any(apa.NONE in row for row in rows):
        note += f" {apa.NONE} marks values that do not vary."
    report.add(ReportTable(f"Simple effects on {fit.title}", header, rows, note))
