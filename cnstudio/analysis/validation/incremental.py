"""What each score explains beyond simple measures of the words, and any other covariates."""

from cnstudio.analysis.stats.regression import Increment, increment
from cnstudio.analysis.validation.cases import Cases
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Report, ReportTable


def add_incremental(report: Report, cases: Cases) -> None:
    if not cases.covariates:
        return
    report.add(Heading("Incremental validity"))
    base = [cases[key] for key in cases.covariates]
    names = apa.listed([cases.titles[key] for key in cases.covariates])
    attempts = {key: increment(cases["criterion"], base, [cases[key]]) for key in cases.scores}
    found = {key: each for key, each in attempts.items() if each}
    if not found:
        report.caution(
            f"The regressions could not be fitted. The covariates ({names}) repeat one another, "
            "the scores or the criterion, or too few rows have them all."
        )
        return
    rows = []
    for key, each in found.items():
        beta = each.after.weights[-1].beta
        report.record(key, r2_before=each.before.r_squared, r2_after=each.after.r_squared)
        report.record(key, r2_gain=each.gain, r2_gain_F=each.f, r2_gain_p=each.p, beta=beta)
        rows.append(
            [
                *(cases.titles[key], f"{each.n:,}"),
                *(apa.bounded(step.r_squared, 3) for step in (each.before, each.after)),
                *apa.share(each.gain, 3),
                *(apa.number(each.f), apa.p_value(each.p), apa.number(beta.value)),
            ]
        )
    leads = [key for key in cases.leads if key in found]
    if leads:
        gains = "; ".join(_sentence(cases.titles[key], found[key]) for key in leads)
        report.say(f"Over {names}: {gains}.")
    header = ["Score", apa.N, f"{apa.R2} before", f"{apa.R2} after", f"Δ{apa.R2}", apa.CI]
    note = (
        f"Each score is added alone to a regression on {names}. β is its standardised weight. "
        "The interval is Alf and Graf's (1999), which is rough for a small gain. A score that is "
        "constant, or is one of the covariates, is left out."
    )
    report.add(ReportTable("What each score adds", [*header, apa.F, apa.P, "β"], rows, note))
    if leads:
        focus = "dsi" if "dsi" in leads and leads[0] in cases.ours else leads[0]
        _add_weights(report, cases, focus, found[focus])


def _sentence(title: str, found: Increment) -> str:
    before, after = (apa.bounded(step.r_squared, 3) for step in (found.before, found.after))
    return (
        f"{title} takes {apa.R2} from {before} to {after}, {apa.F}({found.df1}, {found.df2}) = "
        f"{apa.number(found.f)}, {apa.p_is(found.p)}"
    )


def _add_weights(report: Report, cases: Cases, score: str, found: Increment) -> None:
    rows = []
    for number, step in enumerate((found.before, found.after), 1):
        for key, (b, beta, p) in zip([*cases.covariates, score], step.weights, strict=False):
            report.record(score, f"step{number}", key, b=b, beta=beta.value, p=p)
            first = f"{number} ({apa.R2} = {apa.bounded(step.r_squared, 3)})"
            rows.append(
                [
                    *(first if key == cases.covariates[0] else "", cases.titles[key]),
                    *apa.estimate(b, apa.decimals_for(b.high - b.low)),
                    *apa.estimate(beta),
                    apa.p_value(p),
                ]
            )
    header = ["Step", "Predictor", apa.B, apa.CI, "β", apa.CI, apa.P]
    title = f"Hierarchical regression of the criterion, adding {cases.titles[score]}"
    report.add(ReportTable(title, header, rows, f"{apa.italic('N')} = {found.n:,}.", labels=2))
