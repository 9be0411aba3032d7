"""The three predictions of the CN paper's Experiment 3, and whether each held."""

from collections.abc import Mapping

from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.fitting import Fit
from cnstudio.analysis.stats.intervals import ALPHA
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Report, ReportTable

HELD, PARTLY, FAILED, REVERSED = "Held", "Held in part", "Did not hold", "Reversed"
UNTESTED = "Not tested"
_PREDICTIONS = {
    "surprise": "1. S is higher in the ADHD group",
    "coherence": "2. Δ is higher in the ADHD group when supported, and lower when not",
    "cn": "3. CN crosses over in the same way",
    "guarded_cn": "The third again, on guarded CN (not the paper's)",
}
_RULE = (
    "An effect counts if both its F test and its permutation test give p < .05. A crossover held "
    "if the interaction counts and both simple effects are significant in the predicted "
    "directions, and held in part if the interaction alone counts, in the predicted direction. "
    "Reversed is an effect that counts, in the other direction. A prediction that did not hold is "
    "not thereby refuted: see its interval. Each d is the ADHD group minus the other."
)


def add_predictions(report: Report, design: Design, fits: Mapping[str, Fit | None]) -> None:
    """`fits` is by score, with None for one that was asked for and could not be tested."""
    if not set(fits) & set(_PREDICTIONS):
        return
    report.add(Heading("The paper's predictions"))
    if (len(design.groups), len(design.conditions)) != (2, 2):
        report.say("The CN paper's predictions are for two groups in two conditions.")
        return
    if not (design.adhd and design.supported):
        report.caution(
            "The CN paper's predictions were not assessed, since the labels do not say which is "
            "the ADHD group and which the supported condition. Choose them (--adhd, --supported)."
        )
        return
    rows = []
    for score, claim in _PREDICTIONS.items():
        if fit := fits.get(score):
            outcome, evidence = _main_effect(fit) if score == "surprise" else _crossover(fit)
        elif score in fits:
            outcome, evidence = UNTESTED, f"{apa.SCORE_TITLES[score]} could not be tested."
        elif score != "guarded_cn":
            outcome, evidence = UNTESTED, f"{apa.SCORE_TITLES[score]} is not among the measures."
        else:
            continue
        rows.append([claim, outcome.replace(" ", "\u00a0"), evidence])
        if score in fits:
            report.messages.append(f"{claim}: {outcome.lower()}. {evidence}")
    note = f"The ADHD group is “{design.adhd}”, and supported is “{design.supported}”. {_RULE}"
    header = ["Prediction", "Outcome", "Evidence"]
    report.add(
        ReportTable("Predictions of Thorarinson and Hensgen (2026)", header, rows, note, labels=3)
    )


def _counts(fit: Fit, effect: str) -> bool:
    return max(fit.effects[effect].p, fit.permutation_p[effect]) < ALPHA


def _tests(fit: Fit, name: str) -> str:
    effect = fit.effects[name]
    return (
        f"{apa.F}({effect.df1}, {effect.df2}) = {apa.number(effect.f)}, {apa.p_is(effect.p)}, "
        f"permutation {apa.p_is(fit.permutation_p[name])}"
    )


def _main_effect(fit: Fit) -> tuple[str, str]:
    d = fit.between(0, 1, None).d
    outcome = (HELD if d.value > 0 else REVERSED) if _counts(fit, "between") else FAILED
    return outcome, f"Group: {_tests(fit, 'between')}; {apa.D} = {' '.join(apa.estimate(d))}."


def _crossover(fit: Fit) -> tuple[str, str]:
    supported, unsupported = simple = [fit.between(0, 1, condition) for condition in (0, 1)]
    above, below = supported.difference.value, unsupported.difference.value
    if not _counts(fit, "interaction"):
        outcome = FAILED
    elif above < below:
        outcome = REVERSED
    else:
        outcome = HELD if above > 0 > below and all(each.p < ALPHA for each in simple) else PARTLY
    sizes = [" ".join(dict.fromkeys(apa.estimate(each.d))) for each in simple]
    return outcome, (
        f"Interaction: {_tests(fit, 'interaction')}. Supported: {apa.D} = {sizes[0]}. "
        f"Unsupported: {apa.D} = {sizes[1]}."
    )
