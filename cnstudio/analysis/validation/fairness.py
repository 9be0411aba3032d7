"""Whether a score is as valid in one group as in another, and whether it favours either."""

import numpy as np

from cnstudio.analysis.cells import natural_order
from cnstudio.analysis.stats.correlation import compare_independent, complete, correlate
from cnstudio.analysis.stats.intervals import ALPHA, UNKNOWN, Estimate
from cnstudio.analysis.stats.regression import increment
from cnstudio.analysis.validation.cases import Cases
from cnstudio.analysis.validation.faults import FEWEST_TEXTS
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Report, ReportTable


def add_fairness(report: Report, cases: Cases) -> None:
    if "group" not in cases.frame:
        return
    groups = sorted(cases.frame["group"].dropna().unique(), key=natural_order)
    report.settings["groups"] = groups
    members = [(cases.frame["group"] == group).to_numpy() for group in groups]
    y, within, between, flagged = cases["criterion"], [], [], []
    for key in [*cases.leads, *(each for each in cases.rivals if each in ("perplexity", "words"))]:
        x, title = cases[key], cases.titles[key]
        found = [correlate(x[own], y[own]) for own in members]
        spread = float(complete(x).std(ddof=1))
        for number, (group, own, r) in enumerate(zip(groups, members, found, strict=True), 1):
            rho = correlate(x[own], y[own], ranks=True)
            report.record(key, "group", number, pearson=r.r, spearman=rho.r)
            score, rating = complete(x[own], y[own]).mean(axis=1) if r.n else (np.nan, np.nan)
            means = apa.number(score, apa.decimals_for(spread)), apa.number(rating)
            label = title if number == 1 else ""
            within.append([label, group, f"{r.n:,}", *apa.share(r.r), *apa.share(rho.r), *means])
            if number == 1:
                continue
            test = compare_independent(r, found[0])
            indicator = np.where(own | members[0], own, np.nan)
            bias, p = UNKNOWN, np.nan
            if model := increment(x, [y], [indicator]):
                bias, p = Estimate(*(b / spread for b in model.after.weights[-1].b)), model.p
            report.record(key, "group", number, difference=test.difference, z=test.z, p=test.p)
            report.record(key, "group", number, bias=bias, bias_p=p)
            between.append(
                [
                    *(title if number == 2 else "", f"{group} − {groups[0]}"),
                    *apa.share(test.difference),
                    *(apa.number(test.z), apa.p_value(test.p)),
                    *apa.estimate(bias),
                    apa.p_value(p),
                ]
            )
            if key in cases.leads and test.p < ALPHA:
                more = "more" if test.z > 0 else "less"
                flagged.append(
                    f"{title} goes {more} with the criterion in {group} than in {groups[0]}."
                )
            if key in cases.leads and p < ALPHA:
                favoured = group if bias.value > 0 else groups[0]
                other = groups[0] if bias.value > 0 else group
                flagged.append(
                    f"At the same criterion, {title} is higher in {favoured} than in {other}."
                )
    report.add(Heading("Validity by group"))
    if small := [
        group for group, own in zip(groups, members, strict=True) if own.sum() < FEWEST_TEXTS
    ]:
        report.caution(
            f"With under {FEWEST_TEXTS} cases, little can be said of {apa.listed(small)}."
        )
    if flagged:
        report.caution(" ".join(flagged))
    else:
        report.say("No difference between the groups was significant, which is no proof of none.")
    header = ["Score", "Group", apa.N, apa.R, apa.CI, "ρ", apa.CI, apa.M, f"Criterion {apa.M}"]
    report.add(
        ReportTable("Correlations with the criterion in each group", header, within, labels=2)
    )
    header = ["Score", "Groups", f"Δ{apa.R}", apa.CI, apa.Z, apa.P, "Lead", apa.CI, apa.P]
    note = (
        f"Δ{apa.R} is tested with Fisher's {apa.Z}. Lead is how much higher the first group scores "
        f"at the same criterion, in {apa.SD}s of the score, from a regression on both. Noisy "
        "ratings alone give a lead to the group that is rated higher."
    )
    report.add(ReportTable("Differences between the groups", header, between, note, labels=2))
