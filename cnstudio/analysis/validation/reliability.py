"""How steady the raters and the scores are, and how well they agree once that is allowed for."""

import numpy as np

from cnstudio.analysis.cells import natural_order
from cnstudio.analysis.rating.summary import agreement_table
from cnstudio.analysis.stats.agreement import agreement
from cnstudio.analysis.stats.correlation import correlate
from cnstudio.analysis.stats.factors import (
    FEWEST_CASES,
    FEWEST_INDICATORS,
    Latent,
    latent_correlation,
    omega,
)
from cnstudio.analysis.validation.cases import Cases
from cnstudio.analysis.validation.selection import is_repeated
from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Paragraph, Report, ReportTable

_NO_FIT = (
    f" {apa.NONE} marks a model with no proper solution, or under {FEWEST_CASES} complete cases."
)


def add_reliability(report: Report, cases: Cases) -> Steps[None]:
    texts = cases.texts
    report.add(Heading("Reliability"))
    if cases.raters:
        if found := agreement(texts[cases.raters].to_numpy()):
            report.record("icc", **{name: getattr(found, name) for name in found._fields[2:]})
        report.add(agreement_table({"Criterion": found}))
    prompts = (
        sorted(texts["prompt"].dropna().unique(), key=natural_order) if "prompt" in texts else []
    )
    if prompts:
        _add_prompts(report, cases, prompts)
    latent: dict[tuple[str, str], Latent | None] = {}
    if prompts and is_repeated(texts):
        people = texts.groupby(["participant", "prompt"]).mean(numeric_only=True).unstack()

        def by_prompt(key: str) -> list[Floats]:
            return [people[key][prompt].to_numpy() for prompt in prompts]

        _add_omega(
            report, cases, {key: omega(by_prompt(key)) for key in ["criterion", *cases.scores]}
        )
        for key in cases.leads if len(prompts) >= FEWEST_INDICATORS else ():
            for model, paired in (("independent", False), ("correlated", True)):
                latent[key, model] = latent_correlation(
                    by_prompt(key), by_prompt("criterion"), paired=paired
                )
                yield None
        model_note = (
            "One factor for a participant's scores over the prompts, and one for their ratings. "
            "Independent errors follow the DSI paper. Correlated errors allow for a text's score "
            "and rating having more in common than their writer."
        )
    else:
        report.add(Paragraph("ω across prompts needs participants who each wrote to several."))
        for key in cases.leads if len(cases.raters) >= FEWEST_INDICATORS else ():
            raters = [cases[rater] for rater in cases.raters]
            latent[key, "independent"] = latent_correlation([cases[key]], raters)
        model_note = "The score as measured, against one factor that the raters share."
    if latent:
        _add_latent(report, cases, latent, model_note)


def _add_prompts(report: Report, cases: Cases, prompts: list[str]) -> None:
    rows = []
    for key in cases.leads:
        for number, prompt in enumerate(prompts, 1):
            own = cases.texts[cases.texts["prompt"] == prompt]
            pair = own[key].to_numpy(), own["criterion"].to_numpy()
            r, rho = (correlate(*pair, ranks=each) for each in (False, True))
            report.record(key, "prompt", number, pearson=r.r, spearman=rho.r)
            title = cases.titles[key] if number == 1 else ""
            rows.append([title, prompt, f"{r.n:,}", *apa.share(r.r), *apa.share(rho.r)])
    report.settings["prompts"] = prompts
    header = ["Score", "Prompt", apa.N, apa.R, apa.CI, "ρ", apa.CI]
    report.add(
        ReportTable("Correlations with the criterion for each prompt", header, rows, labels=2)
    )


def _add_omega(report: Report, cases: Cases, found: dict[str, float]) -> None:
    rows = []
    for key, value in found.items():
        report.record(key, omega=value)
        rows.append([cases.titles.get(key, "Criterion"), apa.bounded(value)])
    note = (
        "McDonald's ω from a one-factor model, on participants who have every prompt. With two "
        "prompts the loadings are equal, and ω is α."
    )
    if any(map(np.isnan, found.values())):
        note += _NO_FIT
    report.add(ReportTable("Reliability across prompts", ["Measure", "ω"], rows, note))


def _add_latent(
    report: Report, cases: Cases, fits: dict[tuple[str, str], Latent | None], note: str
) -> None:
    rows = []
    for (key, model), fit in fits.items():
        cells = [apa.NONE] * 6
        if fit:
            report.record(key, "latent", model, r=fit.r, chi_squared=fit.chi_squared)
            report.record(key, "latent", model, cfi=fit.cfi, rmsea=fit.rmsea)
            cells = [f"{fit.n:,}", *apa.share(fit.r), f"{apa.number(fit.chi_squared)} ({fit.df})"]
            cells += [apa.bounded(fit.cfi, 3), apa.bounded(fit.rmsea, 3)]
        rows.append([cases.titles[key], model.capitalize(), *cells])
    header = ["Score", "Errors", apa.N, apa.R, apa.CI, f"χ² ({apa.DF})", "CFI", "RMSEA"]
    note += " Fitted by maximum likelihood." + (_NO_FIT if None in fits.values() else "")
    report.add(ReportTable("Latent correlations with the ratings", header, rows, note, labels=2))
