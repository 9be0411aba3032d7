"""How alike the groups are so far, and how evenly the orders have fallen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev

from cnstudio.study.protocol.definition import Field, Protocol
from cnstudio.study.running.roster import Participant, State

NOTABLE_DIFFERENCE = 0.25  # in standard deviations: the usual bound for a matched sample


@dataclass(frozen=True)
class Line:
    title: str
    cells: list[str]  # for each group
    difference: float | None = None  # the largest between two groups, standardised


def balance(protocol: Protocol, everyone: Sequence[Participant]) -> tuple[list[str], list[Line]]:
    """The groups, and lines on those who count: no pilot, dropout or exclusion."""
    real = [each for each in everyone if not each.is_pilot]
    names = list(dict.fromkeys([*protocol.groups, *(each.group for each in real)]))
    groups = [[each for each in real if each.group == name and each.counts] for name in names]
    finished = [sum(each.state is State.FINISHED for each in group) for group in groups]
    lost = [sum(each.group == name and not each.counts for each in real) for name in names]
    lines = [
        Line("In the sample", [f"{len(group)} of {protocol.group_size}" for group in groups]),
        Line("Finished", list(map(str, finished))),
        Line("Left or excluded", list(map(str, lost))),
    ]
    for field in protocol.fields:
        lines += _of_a_field(field, groups)
    orders = [[each.allocation.order for each in group if each.allocation] for group in groups]
    if len(protocol.conditions) > 1:
        for order in sorted({order for group in orders for order in group}):
            lines.append(Line(f"Order: {order}", [str(group.count(order)) for group in orders]))
    return names, lines


def _of_a_field(field: Field, groups: list[list[Participant]]) -> Iterator[Line]:
    given = [
        [each.values[field.name] for each in group if field.name in each.values] for group in groups
    ]
    if field.kind == "number":
        numbers = [[each for each in group if isinstance(each, float)] for group in given]
        yield Line(field.title, list(map(_mean_and_spread, numbers)), _difference(numbers))
    for choice in field.choices if field.kind == "choice" else ():
        shares = [[float(each == choice) for each in group] for group in given]
        if any(map(any, shares)):
            cells = [f"{sum(each):.0f} ({fmean(each):.0%})" if each else "–" for each in shares]
            yield Line(f"{field.title}: {choice}", cells, _difference(shares))


def _mean_and_spread(values: list[float]) -> str:
    spread = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
    return f"{fmean(values):.1f}{spread}" if values else "–"


def _difference(groups: list[list[float]]) -> float | None:
    differences = []
    for one, other in combinations([each for each in groups if len(each) > 1], 2):
        gap = abs(fmean(one) - fmean(other))
        spread = math.sqrt((stdev(one) ** 2 + stdev(other) ** 2) / 2)
        differences.append(gap / spread if spread else math.inf if gap else 0)
    return max(differences, default=None)
