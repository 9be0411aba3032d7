"""What is settled for a participant before a visit: their screen, their laptop and its details."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from cnstudio.errors import UserError
from cnstudio.study.running.roster import Arrangements, Participant, State, Value, roster
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.laptops import MASTER, laptop_name, laptop_names
from cnstudio.study.storage.records import Records

TYPE_SIZES = range(100, 201)
EXTRA_TIMES = range(201)


def arrange(study: Records, who: Participant, wanted: Arrangements) -> None:
    """A visit that has begun keeps those that it began with."""
    if wanted.type_size not in TYPE_SIZES or wanted.extra_time not in EXTRA_TIMES:
        raise UserError(
            f"The type size must be from {TYPE_SIZES[0]}% to {TYPE_SIZES[-1]}%, and extra time "
            f"from {EXTRA_TIMES[0]}% to {EXTRA_TIMES[-1]}%."
        )
    if wanted.is_child < who.arrangements.is_child:
        study.require_administrator()
    if wanted != who.arrangements:
        turn = study.next_turn("arrangements")
        study.append("arrangements", participant=who.id, turn=turn, **asdict(wanted))


def record_visit(study: Records, who: Participant, visit: int, values: Mapping[str, Value]) -> None:
    """An assistant cannot see what is there, and so their empty values change nothing."""
    known = who.visit_values.get(visit, {})
    if changed := {name: value for name, value in values.items() if value != known.get(name)}:
        with study.change():
            turn, body = study.next_turn("visit_details"), json.dumps(changed)
            study.append("visit_details", participant=who.id, visit=visit, turn=turn, body=body)
            audit(study, Action.CORRECTED, f"Of visit {visit}", about=who.id)


def hand_over(study: Records, participants: Sequence[str], laptop: int) -> None:
    """From now on only that laptop runs them. It learns so from this one's next bundle."""
    study.require_administrator()
    if laptop not in laptop_names(study):
        raise UserError("This copy does not know that laptop. Merge a bundle from the master.")
    everyone, here = {each.id: each for each in roster(study)}, study.fact("laptop")
    open_here = study.column("SELECT participant FROM typing")
    with study.change():
        for identity in participants:
            if not ((who := everyone.get(identity)) and who.has_more_to_do):
                raise UserError(f"{identity} has no run left to do in this copy of the study.")
            if here not in (who.laptop, MASTER):
                raise UserError(not_here(study, who))
            if identity in open_here:
                raise UserError(f"{identity} is in the middle of a text. Finish that here first.")
            if who.laptop != laptop:
                turn = study.next_turn("handovers")
                study.append("handovers", participant=identity, turn=turn, laptop=laptop)
                audit(study, Action.HANDED_OVER, f"To {laptop_name(study, laptop)}", about=identity)


def not_here(study: Records, who: Participant) -> str:
    doing = "Do this there" if who.state is State.UNDER_WAY else "Do this there, or hand them over"
    return f"{who.id} is run on {laptop_name(study, who.laptop)}. {doing}."
