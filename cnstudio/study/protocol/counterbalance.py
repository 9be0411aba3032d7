"""Which order of conditions, and which topics, go with each slot of a group on a laptop."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from cnstudio.study.protocol.definition import Protocol


class Planned(NamedTuple):
    """A trial, as places in the protocol's lists."""

    condition: int
    topic: int


def design_of(protocol: Protocol) -> str:
    """Versions of one design go on with the same blocks."""
    return f"{len(protocol.conditions)}x{protocol.trials_per_condition}/{len(protocol.topics)}"


def williams_square(size: int) -> list[list[int]]:
    """Each item comes in each place, and straight after each other item, equally often."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    rows = [[(item + shift) % size for item in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def plan_for(protocol: Protocol, seed: str, slot: int) -> list[Planned]:
    """A block crosses every order of conditions with every order of topics.

    It takes the orders of topics one at a time, so that a block which is cut short still has its
    conditions balanced over places and over topics.
    """
    orders = williams_square(len(protocol.conditions))
    topic_orders = williams_square(len(protocol.topics))
    turn, place = divmod(slot, len(orders))
    block, row = divmod(turn, len(topic_orders))
    topics = _shuffled(topic_orders, f"{seed} block {block}")[row]
    order = _shuffled(orders, f"{seed} turn {turn}")[place]
    conditions = [each for each in order for _ in range(protocol.trials_per_condition)]
    return list(map(Planned, conditions, topics))


def _shuffled(rows: Sequence[list[int]], seed: str) -> list[list[int]]:
    """By hashes, which no new version of a library can change in the middle of a study."""
    return sorted(rows, key=lambda row: hashlib.sha256(f"{seed} {row}".encode()).digest())
