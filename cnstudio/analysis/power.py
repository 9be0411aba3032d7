"""Planning a study of two groups in two conditions."""

import math

import numpy as np

from cnstudio.analysis.requests import PowerPlan
from cnstudio.analysis.stats.power import MOST_PER_GROUP, detectable, power, size_for_power
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.reports.document import CsvTable, Figure, Paragraph, PowerCurves, Report, ReportTable

_LARGEST_D = 10


def plan_power(plan: PowerPlan) -> Report:
    _check(plan)
    # Each effect is a t test between the groups on a score, or on a participant's mean or change.
    of_means, of_changes = (
        math.sqrt((1 + plan.correlation) / 2),
        math.sqrt(2 - 2 * plan.correlation),
    )
    effects = {
        "between": ("Group", (plan.supported + plan.unsupported) / 2, of_means),
        "within": ("Condition", plan.condition, of_changes / 2),
        "interaction": ("Group × condition", plan.supported - plan.unsupported, of_changes),
        "supported": ("Groups, supported", plan.supported, 1),
        "unsupported": ("Groups, unsupported", plan.unsupported, 1),
    }
    first, second = plan.sizes
    report = Report(
        "Power", f"Groups of {first:,} and {second:,} participants, at α = {plan.alpha:g}."
    )
    report.main = CsvTable(["effect", "difference", "power", "needed_per_group", "detectable"])
    smallest = detectable(first, second, plan.target, plan.alpha)
    rows, found = [], {}
    for name, (title, difference, spread) in effects.items():
        chance = power(difference / spread, first, second, plan.alpha)
        needed = size_for_power(difference / spread, plan.target, plan.alpha)
        found[name] = chance, needed
        least = round(smallest * spread, 3)
        report.main.rows.append([name, difference, chance, needed, least])
        shown = "> 99%" if chance > 0.995 else apa.percent(chance)
        enough = f"{needed:,}" if needed else apa.NONE
        rows.append([title, apa.number(difference), shown, enough, apa.number(least)])
    chance, needed = found["interaction"]
    shown = "99% or more" if chance > 0.995 else f"{min(chance, 0.99):.0%}"
    report.say(
        f"The interaction has a power of {shown}. "
        + (
            f"A power of {plan.target:.0%} needs {needed:,} complete participants in each group."
            if needed
            else ""
        )
    )
    header = ["Effect", f"Difference, in {apa.SD}s", "Power"]
    header += [f"{apa.N} per group for {plan.target:.0%}", "Smallest detectable"]
    note = (
        f"From the noncentral {apa.F} distribution, for normal scores with equal variances that "
        f"correlate {apa.bounded(plan.correlation)} between conditions. The interaction is the "
        "difference between the two group differences. The smallest detectable difference is for "
        f"these groups at {plan.target:.0%} power. Where there is no difference, power is α."
    )
    most = min(max(60, *plan.sizes, *(needed or 0 for _, needed in found.values())) * 1.2, 1000)
    sizes = sorted({*map(int, np.linspace(3, max(most, *plan.sizes), 80))})
    curves = [
        (title, [power(difference / spread, size, size, plan.alpha) for size in sizes])
        for title, difference, spread in effects.values()
        if difference
    ]
    report.add(
        ReportTable("Power of each test", header, rows, note),
        Paragraph(
            "A crossover needs both simple effects as well as the interaction, so plan for the "
            "weakest of the three. S and published CN are often 0, and then have less power than "
            "this. Recruit more, to allow for incomplete participants."
        ),
    )
    if curves:
        plot = PowerCurves(sizes, curves, plan.target)
        report.add(Figure("Power against the size of two equal groups", plot))
    return report


def _check(plan: PowerPlan) -> None:
    differences = (plan.supported, plan.unsupported, plan.condition)
    for is_sound, problem in (
        (all(abs(each) <= _LARGEST_D for each in differences), "A difference is in SDs, up to 10."),
        (-1 < plan.correlation < 1, "The correlation must lie between -1 and 1."),
        (all(2 <= n <= MOST_PER_GROUP for n in plan.sizes), "A group has 2 to 100,000 members."),
        (1e-6 <= plan.alpha < plan.target, "α must be above 0, and below the power wanted."),
        (plan.target < 1, "The power wanted must be below 1: write 80% as 0.8."),
    ):
        if not is_sound:
            raise UserError(problem)
