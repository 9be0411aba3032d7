"""How each score goes with the criterion, and which goes with it best."""

from itertools import combinations, product
from statistics import fmean

import numpy as np

from cnstudio.analysis.stats.correlation import (
    Correlation,
    Difference,
    area_under_curve,
    complete,
    correlate,
    fisher_interval,
    holm,
    resampled_rank_difference,
    steiger,
)
from cnstudio.analysis.stats.intervals import ALPHA, UNKNOWN
from cnstudio.analysis.validation.cases import Cases
from cnstudio.analysis.validation.selection import means_of_others
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.reports.document import (
    Figure,
    ForestPlot,
    Heading,
    Paragraph,
    Report,
    ReportTable,
    ScatterPlots,
)

_RIVALS = {"surprise": "S alone", "perplexity": "perplexity"}  # in Experiments 1 and 2
_SINGLE_RATERS = {
    "single_rater_average": "Single-rater average",
    "single_rater_against_others": "One rater with the others",
}


def add_correlations(report: Report, cases: Cases, criterion: str) -> None:
    y, tenth = cases["criterion"], cases["tenth"]
    is_extreme = ~np.isnan(tenth)
    found = {
        key: (correlate(cases[key], y), correlate(cases[key], y, ranks=True))
        for key in cases.scores
    }
    tested = [key for key, (pearson, _) in found.items() if not np.isnan(pearson.p)]
    found |= _single_raters(cases)
    titles, rows = cases.titles | _SINGLE_RATERS, []
    for key, (pearson, spearman) in found.items():
        area = UNKNOWN
        if key in tested:
            area = area_under_curve(cases[key][is_extreme], tenth[is_extreme] == 1)
        report.record(key, n=pearson.n, pearson=pearson.r, pearson_p=pearson.p, auc=area)
        report.record(key, spearman=spearman.r, spearman_p=spearman.p)
        cells = [[*apa.share(each.r), apa.p_value(each.p)] for each in (pearson, spearman)]
        rows.append([titles[key], f"{pearson.n:,}", *cells[0], *cells[1], *apa.share(area)])
    report.add(Heading("Correlations"))
    if leads := [key for key in cases.leads if key in tested]:
        each = (_sentence(titles[key], *found[key]) for key in leads)
        report.say(f"Correlations with {criterion}: {'; '.join(each)}.")
    if untested := [titles[key] for key in cases.scores if key not in tested]:
        report.say(f"Constant, or nearly always missing, and so untested: {apa.listed(untested)}.")
    if tested:
        single = found.get("single_rater_average")
        is_comparable = single and np.allclose(y, cases["rater_mean"])
        forest = ForestPlot(
            [(titles[key], (*found[key][0].r,)) for key in tested],
            [(titles[key], (*found[key][1].r,)) for key in tested],
            single[0].r.value if single and is_comparable else None,
        )
        report.add(Figure(f"Correlations with {criterion}", forest, "Bars are 95% intervals."))
    header = ["Score", apa.N, apa.R, apa.CI, apa.P, "ρ", apa.CI, apa.P, "AUC", apa.CI]
    note = (
        f"{apa.R} is Pearson's and ρ Spearman's. AUC is the chance that one of the top tenth "
        f"({np.sum(tenth == 1):,}, with ties) outscores one of the bottom tenth "
        f"({np.sum(tenth == 0):,}); .50 is chance."
    )
    if cases.raters:
        note += (
            " The single-rater average is each rater's correlation with the mean of all, as in the "
            "DSI paper. It flatters raters, who are part of that mean; the last row does not."
        )
    report.add(ReportTable(f"Correlations with {criterion}, and AUC", header, rows, note))
    if tested:
        points = [(titles[key], cases[key].tolist()) for key in tested]
        plots = ScatterPlots(criterion.removeprefix("the "), y.tolist(), points)
        report.add(Figure("The criterion against each score", plots, "Lines are least squares."))


def add_comparisons(report: Report, cases: Cases) -> None:
    pairs = [*combinations(cases.leads, 2), *product(cases.leads, cases.rivals)]
    pairs.sort(key=lambda pair: cases.leads.index(pair[0]))
    tests = {
        (a, b): [
            steiger(cases["criterion"], cases[a], cases[b], ranks=each) for each in (False, True)
        ]
        for a, b in pairs
    }
    tests = {pair: both for pair, both in tests.items() if not np.isnan(both[0].z)}
    if not tests:
        return
    report.add(Heading("Which score does better"))
    for rival in _RIVALS if "cn" in cases.ours else ():
        if (both := tests.get(("cn", rival))) and not np.isnan(both[1].z):
            report.say(_hypothesis(cases, rival, both[1]))
    adjusted = zip(
        *(holm([both[kind].p for both in tests.values()]) for kind in (0, 1)), strict=True
    )
    rows, last = [], ""
    for ((a, b), both), corrected in zip(tests.items(), adjusted, strict=True):
        cells = []
        for kind, test, p in zip(("pearson", "spearman"), both, corrected, strict=True):
            report.record(a, "against", b, kind, difference=test.difference, z=test.z, p=test.p)
            cells += [*apa.share(test.difference), apa.number(test.z)]
            cells.append(apa.p_value(test.p) + ("*" if p < ALPHA else ""))
        rows.append([cases.titles[a] if a != last else "", cases.titles[b], *cells[:5], *cells[6:]])
        last = a
    header = ["Score", "Against", f"Δ{apa.R}", apa.CI, apa.Z, apa.P, "Δρ", apa.Z, apa.P]
    note = (
        "Steiger's (1980) test and Zou's (2007) interval, on the rows that have both scores. A "
        "positive difference means that the first is the more positive; the second may be "
        "strongly negative. For ρ the test is approximate. "
        "* Also below .05 after Holm's correction for the whole column."
    )
    report.add(
        ReportTable("Differences between correlations with the criterion", header, rows, note, 2)
    )


def add_further_ratings(report: Report, cases: Cases) -> None:
    if not cases.also:
        return
    rows = []
    for key in cases.scores:
        found = {other: correlate(cases[key], cases[other], ranks=True) for other in cases.also}
        for other, each in found.items():
            report.record(key, other, spearman=each.r)
        cells = (" ".join(dict.fromkeys(apa.share(each.r))) for each in found.values())
        rows.append([cases.titles[key], *cells])
    report.add(
        Heading("Further ratings"),
        Paragraph("The CN paper expects S to go with originality, and R with flexibility."),
    )
    for start in range(0, len(cases.also), 4):  # as many as fit across a page
        header = ["Score", *(cases.titles[key] for key in cases.also[start : start + 4])]
        part = [[row[0], *row[1 + start : 5 + start]] for row in rows]
        report.add(
            ReportTable("Spearman's ρ with further ratings", header, part, "With 95% intervals.")
        )


def _hypothesis(cases: Cases, rival: str, test: Difference) -> str:
    """To be less negative than its rival is not to do better."""
    own = correlate(cases["cn"], cases["criterion"], ranks=True).r.value
    gap = resampled_rank_difference(cases["criterion"], cases["cn"], cases[rival])
    outcome = "did not hold"
    if test.p < ALPHA and (gap.high < 0 or (gap.low > 0 and own > 0)):
        outcome = "held" if gap.low > 0 else "was reversed"
    difference, interval = apa.share(gap, 3)
    return (
        f"The CN paper's hypothesis that CN correlates positively, and more so than "
        f"{_RIVALS[rival]}, {outcome}: ρ = {apa.bounded(own)}, Δρ = {difference}, bootstrap "
        f"{apa.CI} {interval}, {apa.Z} = {apa.number(test.z)}, {apa.p_is(test.p)}."
    )


def _sentence(title: str, pearson: Correlation, spearman: Correlation) -> str:
    r, rho = (" ".join(apa.share(each.r)) for each in (pearson, spearman))
    return f"{title}, {apa.R} = {r}, ρ = {rho}"


def _single_raters(cases: Cases) -> dict[str, tuple[Correlation, Correlation]]:
    if not cases.raters:
        return {}
    count = min(complete(cases[key]).shape[1] for key in cases.raters)
    others = means_of_others(cases.frame[cases.raters])
    targets = [cases["rater_mean"]] * len(others), others

    def average(means: list[Floats], ranks: bool) -> Correlation:
        pairs = zip(cases.raters, means, strict=True)
        r = fmean(correlate(cases[key], mean, ranks=ranks).r.value for key, mean in pairs)
        interval = UNKNOWN if np.isnan(r) else fisher_interval(r, count, ranks=ranks)
        return Correlation(interval, count, np.nan)

    return {
        key: (average(means, False), average(means, True))
        for key, means in zip(_SINGLE_RATERS, targets, strict=True)
    }
