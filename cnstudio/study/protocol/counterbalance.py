"""Which arm, orders and topics go with each slot of a group on a laptop."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from cnstudio.study.protocol.definition import Protocol

T = TypeVar("T")


class Planned(NamedTuple):
    """A trial, as places in the protocol's lists."""

    condition: int
    topic: int


class Plan(NamedTuple):
    trials: list[Planned]  # of all visits
    arm: str
    visits: list[str]


def design_of(protocol: Protocol) -> str:
    """Versions of one design go on with the same blocks."""
    design = f"{len(protocol.conditions)}x{protocol.trials_per_condition}/{len(protocol.topics)}"
    if not is_planned_ahead(protocol):
        return design
    return f"{design} {protocol.conditions_between} {protocol.arms} {visit_orders(protocol)}"


def is_planned_ahead(protocol: Protocol) -> bool:
    """Whether a lab needs a participant's plan before they come."""
    return bool(protocol.visits or protocol.arms or protocol.conditions_between)


def visit_orders(protocol: Protocol) -> list[list[str]]:
    if protocol.visit_order == "fixed" or not protocol.visits:
        return [list(protocol.visits)]
    return [[protocol.visits[at] for at in row] for row in williams_square(len(protocol.visits))]


def condition_orders(protocol: Protocol) -> list[list[int]]:
    count = len(protocol.conditions)
    return [[at] for at in range(count)] if protocol.conditions_between else williams_square(count)


def order_name(names: Iterable[str]) -> str:
    return " > ".join(dict.fromkeys(names))


def williams_square(size: int) -> list[list[int]]:
    """Each item comes in each place, and straight after each other item, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    rows = [[(item + shift) % size for item in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def plan_for(protocol: Protocol, seed: str, slot: int) -> Plan:
    """A block crosses the arms, and the orders of visits, of conditions and of topics.

    Each of these changes only once those before it have been gone through, so that a block which
    is cut short is still balanced where that matters most.
    """
    slot, arm = _draw(protocol.arms or ("",), slot, f"{seed} arms")
    slot, visits = _draw(visit_orders(protocol), slot, f"{seed} visits")
    slot, order = _draw(condition_orders(protocol), slot, f"{seed} turn")
    _, topics = _draw(williams_square(len(protocol.topics)), slot, f"{seed} block")
    conditions = [each for each in order for _ in range(protocol.trials_per_condition)]
    return Plan(list(map(Planned, conditions * protocol.visit_count, topics)), arm, visits)


def _draw(options: Sequence[T], slot: int, seed: str) -> tuple[int, T]:
    """The round that the slot is in, and its option. Each round has every option once.

    They are shuffled by hashes, which no new version of a library can change during a study.
    """
    turn, place = divmod(slot, len(options))
    ranked = sorted(options, key=lambda x: hashlib.sha256(f"{seed} {turn} {x}".encode()).digest())
    return turn, ranked[place]
