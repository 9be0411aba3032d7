"""How alike the groups are so far, and how evenly the orders have fallen."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import attrgetter
from statistics import fmean, stdev

from cnstudio.study.protocol.counterbalance import order_name
from cnstudio.study.protocol.definition import Field, Protocol
from cnstudio.study.running.roster import Participant, State, Value

NOTABLE_DIFFERENCE = 0.25  # in standard deviations: the usual bound for a matched sample


@dataclass(frozen=True)
class Line:
    title: str
    cells: list[str]  # for each group
    difference: float | None = None  # the largest between two groups, standardised


def balance(protocol: Protocol, everyone: Sequence[Participant]) -> tuple[list[str], list[Line]]:
    """The groups, and lines on those who count: no pilot, dropout or exclusion."""
    real = [each for each in everyone if not (each.is_pilot or each.state is State.DECLINED)]
    names = list(dict.fromkeys([*protocol.groups, *(each.group for each in real)]))
    groups = [[each for each in real if each.group == name and each.counts] for name in names]
    finished = [sum(each.state is State.FINISHED for each in group) for group in groups]
    lost = [sum(each.group == name and not each.counts for each in real) for name in names]
    lines = [
        Line("In the sample", [f"{len(group)} of {protocol.group_size}" for group in groups]),
        Line("Finished", list(map(str, finished))),
        Line("Left or excluded", list(map(str, lost))),
    ]
    for field in protocol.enrolment_fields:
        lines += compare(field, [[each.values for each in group] for group in groups])
    plans = [[each.allocation for each in group if each.allocation] for group in groups]
    for title, is_drawn, describe in (
        ("Arm", protocol.arms, attrgetter("arm")),
        ("Visits", protocol.visits, lambda plan: order_name(plan.visits)),
        (
            "Condition" if protocol.conditions_between else "Order",
            protocol.conditions[1:],
            attrgetter("order"),
        ),
    ):
        drawn = [[*map(describe, group)] for group in plans] if is_drawn else []
        for each in sorted({each for group in drawn for each in group if each}):
            lines.append(Line(f"{title}: {each}", [str(group.count(each)) for group in drawn]))
    return names, lines


def compare(field: Field, groups: Sequence[Sequence[Mapping[str, Value]]]) -> Iterator[Line]:
    """A line for a number, and one for each choice that anyone has."""
    given = [[each[field.name] for each in group if field.name in each] for group in groups]
    if field.kind == "number":
        numbers = [[each for each in group if isinstance(each, float)] for group in given]
        yield Line(
            field.title, list(map(_mean_and_spread, numbers)), standardised_difference(numbers)
        )
    for choice in field.choices if field.kind == "choice" else ():
        shares = [[float(each == choice) for each in group] for group in given]
        if any(map(any, shares)):
            cells = [f"{sum(each):.0f} ({fmean(each):.0%})" if each else "–" for each in shares]
            yield Line(f"{field.title}: {choice}", cells, standardised_difference(shares))


def _mean_and_spread(values: list[float]) -> str:
    spread = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
    return f"{fmean(values):.1f}{spread}" if values else "–"


def standardised_difference(groups: list[list[float]]) -> float | None:
    differences = []
    for one, other in combinations([each for each in groups if len(each) > 1], 2):
        gap = abs(fmean(one) - fmean(other))
        spread = math.sqrt((stdev(one) ** 2 + stdev(other) ** 2) / 2)
        differences.append(gap / spread if spread else math.inf if gap else 0)
    return max(differences, default=None)
