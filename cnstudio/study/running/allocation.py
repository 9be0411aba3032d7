"""Giving a participant a slot in their group's blocks, and so their plan."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from cnstudio.study.protocol.counterbalance import design_of, is_planned_ahead, plan_for
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running.arrangements import arrange
from cnstudio.study.running.roster import Participant, State, roster
from cnstudio.study.storage.assistants import assistants
from cnstudio.study.storage.laptops import block_seed
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.versions import current_protocol


def prepare_waiting(study: Records) -> None:
    """Works out what cannot wait until a participant consents.

    An assistant's key reads neither an age nor a group, and a visit has to be scheduled. Only the
    laptop that enrolled someone draws their plan, but any copy can be the one that learns an age.
    """
    if study.is_blind:
        return
    protocol, everyone, laptop = current_protocol(study), roster(study), study.fact("laptop")
    waiting = [each for each in everyone if each.state is State.ENROLLED]
    with study.change():
        for who in waiting:
            age = who.values.get("age")
            if isinstance(age, float) and age < protocol.adult_age:
                arrange(study, who, replace(who.arrangements, is_child=True))
        if is_planned_ahead(protocol) or assistants(study):
            ours = [each for each in waiting if each.counts and int(each.id[1:3]) == laptop]
            unplanned = [w for w in ours if not has_plan(w) and w.group in protocol.groups]
            allocate(study, protocol, unplanned, everyone)


def read_ahead(study: Records) -> None:
    """The slow part of showing a study after a change, for a thread. The study remembers it."""
    prepare_waiting(study)
    roster(study)


def has_plan(who: Participant) -> bool:
    """Until they consent, one from another group's blocks is no plan."""
    return bool(who.allocation and (who.consent or who.allocation.group == who.group))


def allocate(
    study: Records,
    protocol: Protocol,
    people: Sequence[Participant],
    everyone: Sequence[Participant],
) -> None:
    """Each takes the first slot of their group that nobody holds in this laptop's blocks."""
    laptop, design = study.fact("laptop"), design_of(protocol)
    held: dict[str, set[int | None]] = defaultdict(set)
    for other in everyone:
        taken = other.allocation
        is_ours = taken and (taken.laptop, taken.design) == (laptop, design)
        if taken and is_ours and other.counts and has_plan(other):
            held[taken.group].add(taken.slot)
    for who in people:
        if who.is_pilot:  # which must not give away the plan of the next real participant
            slot, seed = 0, who.id
        else:
            slot = next(slot for slot in count() if slot not in held[who.group])
            seed = f"{block_seed(study, laptop)} {who.group}"
            held[who.group].add(slot)
        plan = plan_for(protocol, seed, slot)
        hidden = {"group": who.group, "slot": slot, "arm": plan.arm, "visits": plan.visits}
        study.append(
            "allocations",
            participant=who.id,
            turn=study.next_turn("allocations"),
            laptop=laptop,
            design=design,
            plan=json.dumps(plan.trials),
            hidden=json.dumps(hidden),
        )
