"""The three predictions of the CN paper's Experiment 3, and whether each held."""

from collections.abc import Mapping

from cnstudio.analysis.groups.design import Design, names_of
from cnstudio.analysis.groups.effects import both_ps
from cnstudio.analysis.groups.factors import CONDITION, GROUP
from cnstudio.analysis.groups.fitting import Fit
from cnstudio.analysis.stats.anova import Term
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
    "An effect counts if its F, Welch and permutation tests all give p < .05. A crossover held "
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
    group, condition = design.factors.get(GROUP), design.factors.get(CONDITION)
    if not (group and condition and len(group.levels) == len(condition.levels) == 2):
        report.say("The CN paper's predictions are for two groups in two conditions.")
        return
    if not (group.is_named and condition.is_named):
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
    note = f"The ADHD group is “{group.levels[0]}”, and supported is “{condition.levels[0]}”. "
    if further := [each for each in design.factors.values() if each not in (group, condition)]:
        note += f"The paper has no {names_of(further)}, and the effects are averaged over that. "
    note += _RULE
    header = ["Prediction", "Outcome", "Evidence"]
    report.add(
        ReportTable("Predictions of Thorarinson and Hensgen (2026)", header, rows, note, labels=3)
    )


def _counts(fit: Fit, term: Term) -> bool:
    return fit.effects[term].is_significant and fit.permutation_p[term] < ALPHA


def _tests(fit: Fit, term: Term) -> str:
    effect = fit.effects[term]
    return (
        f"{apa.F}({effect.df1}, {effect.df2}) = {apa.number(effect.f)}, {both_ps(effect)}, "
        f"permutation {apa.p_is(fit.permutation_p[term])}"
    )


def _main_effect(fit: Fit) -> tuple[str, str]:
    d = fit.difference(GROUP, 0, 1, {}).d
    outcome = (HELD if d.value > 0 else REVERSED) if _counts(fit, (GROUP,)) else FAILED
    return outcome, f"Group: {_tests(fit, (GROUP,))}; {apa.D} = {' '.join(apa.estimate(d))}."


def _crossover(fit: Fit) -> tuple[str, str]:
    simple = [fit.difference(GROUP, 0, 1, {CONDITION: level}) for level in (0, 1)]
    above, below = (each.difference.value for each in simple)
    if not _counts(fit, (GROUP, CONDITION)):
        outcome = FAILED
    elif above < below:
        outcome = REVERSED
    else:
        is_whole = above > 0 > below and all(each.is_significant for each in simple)
        outcome = HELD if is_whole else PARTLY
    sizes = [" ".join(dict.fromkeys(apa.estimate(each.d))) for each in simple]
    return outcome, (
        f"Interaction: {_tests(fit, (GROUP, CONDITION))}. Supported: {apa.D} = {sizes[0]}. "
        f"Unsupported: {apa.D} = {sizes[1]}."
    )
