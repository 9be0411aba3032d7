"""Everything that a study knows about each participant, but for what they wrote and answered.

To an assistant, the group, the details, the arm, the visits' names and the log's reasons are empty.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cache, partial
from typing import Any

from cnstudio.errors import UserError
from cnstudio.study.protocol.counterbalance import Planned, design_of, order_name
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.storage.erasure import unerased_decliners
from cnstudio.study.storage.laptops import laptops_having
from cnstudio.study.storage.records import Record, Records
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.sealing import is_sealed
from cnstudio.study.storage.versions import current_protocol, stored_protocol, versions

Value = str | float | None


class State(StrEnum):
    """Their order is that of their codes in SPSS, here and below, so add new ones at the end."""

    ENROLLED = "enrolled"
    UNDER_WAY = "under way"
    BETWEEN_VISITS = "between visits"
    FINISHED = "finished"
    STOPPED = "stopped"
    DROPPED_OUT = "dropped out"
    DECLINED = "declined"


class Logged(StrEnum):
    """The kinds of entry in the log."""

    SOUND_CHECK = "sound check"
    BEGAN = "run began"
    INTERRUPTED = "interrupted"
    SOUND_FAILED = "sound failed"
    CORRECTED = "details corrected"
    EXCLUDED = "excluded"
    REINSTATED = "reinstated"
    DROPPED_OUT = "dropped out"
    DEVIATION = "deviation"
    TRIAL_EXCLUDED = "trial excluded"
    TRIAL_REINSTATED = "trial reinstated"


@dataclass(frozen=True)
class Arrangements:
    """What a run must know of a person, and so is not hidden from an assistant."""

    is_child: bool = False
    type_size: int = 100  # percent of the usual
    extra_time: int = 0  # percent of each time limit


@dataclass(frozen=True)
class Allocation:
    id: str
    protocol: Protocol
    laptop: int  # in whose blocks the slot is
    design: str
    plan: list[Planned]
    group: str  # likewise, even if the group is corrected after the run
    slot: int | None
    arm: str
    visits: list[str]

    @property
    def order(self) -> str:
        return order_name(self.protocol.conditions[each.condition].name for each in self.plan)

    def visit_name(self, number: int) -> str:
        return "".join(self.visits[number - 1 : number])


@dataclass(frozen=True)
class Consent:
    version: str  # empty for a pilot
    time: str
    is_child: bool


@dataclass(frozen=True)
class Visit:
    """One that has begun, with the arrangements that it began under."""

    began: str
    ended: str | None
    run_by: str | None
    type_size: int
    extra_time: int


@dataclass(frozen=True)
class Participant:
    id: str
    laptop: int  # that has them now
    is_pilot: bool
    group: str
    values: dict[str, Value]
    arrangements: Arrangements
    allocation: Allocation | None
    consent: Consent | None
    visits: dict[int, Visit]
    visit_values: dict[int, dict[str, Value]]
    state: State
    log: list[Record]
    awaits_erasure: bool

    def logged(self, *kinds: Logged) -> list[Record]:
        return [entry for entry in self.log if entry["kind"] in kinds]

    @property
    def exclusion(self) -> str:
        """The reason, if they are excluded."""
        last = self.logged(Logged.EXCLUDED, Logged.REINSTATED)[-1:]
        is_excluded = last and last[0]["kind"] == Logged.EXCLUDED
        return last[0]["reason"] or "by an administrator" if is_excluded else ""

    @property
    def counts(self) -> bool:
        """Towards the sample, and so holds a slot once they have one."""
        has_left = self.state in (State.STOPPED, State.DROPPED_OUT, State.DECLINED)
        return not (self.is_pilot or has_left or self.exclusion)

    @property
    def is_exported(self) -> bool:
        return bool(self.consent) and not (self.is_pilot or self.awaits_erasure)

    @property
    def has_more_to_do(self) -> bool:
        return self.state in (State.ENROLLED, State.UNDER_WAY, State.BETWEEN_VISITS)

    @property
    def next_visit(self) -> int:
        """Or the one that is under way."""
        return 1 + sum(bool(each.ended) for each in self.visits.values())

    @property
    def due(self) -> date | None:
        """The first day for their next visit, by this computer's calendar."""
        if self.state is not State.BETWEEN_VISITS or not self.allocation:
            return None
        ended = datetime.fromisoformat(self.visits[self.next_visit - 1].ended or "")
        return ended.astimezone().date() + timedelta(self.allocation.protocol.days_between_visits)


def roster(study: Records) -> list[Participant]:
    """In order of enrolment, and the same on any copy that has the same records.

    An assistant has them by ID, since a lab may well have enrolled one group and then the other.
    """
    return list(study.remembered(_read_roster))


def _read_roster(study: Records) -> list[Participant]:
    details, arranged, allocations, logs, visit_details = (
        _by_participant(study, f"SELECT * FROM {table} ORDER BY turn, time, id")
        for table in ("details", "arrangements", "allocations", "log", "visit_details")
    )
    visits = _by_participant(
        study,
        "SELECT visits.*, visit_endings.time AS ended FROM visits "
        "LEFT JOIN visit_endings USING (participant, visit) ORDER BY visit",
    )
    runs = {row["participant"]: row for row in study.rows("SELECT * FROM runs")}
    ended = {row["participant"]: State(row["how"]) for row in study.rows("SELECT * FROM endings")}
    ended |= dict.fromkeys(unerased_decliners(study), State.DECLINED)
    labels = {version.id: version.label for version in versions(study)}
    having, current = laptops_having(study), current_protocol(study)
    asked = {each.participant for each in waiting_requests(study)}
    protocol_of, design = cache(partial(stored_protocol, study)), design_of(current)
    everyone = []
    for row in study.rows(
        "SELECT * FROM participants JOIN "
        "(SELECT participant, min(turn) AS turn FROM details GROUP BY participant) "
        "USING (participant) ORDER BY laptop, turn, participant"
    ):
        who, run = row["participant"], runs.get(row["participant"])
        known = {} if ended.get(who) is State.DECLINED else _opened(details[who][-1]["body"])
        if run:
            held = [each for each in allocations[who] if each["id"] == run["allocation"]]
        else:
            held = [each for each in allocations[who][-1:] if each["design"] == design]
        protocol = protocol_of(run["protocol"]) if run else current
        everyone.append(
            Participant(
                who,
                having[who],
                bool(row["pilot"]),
                known.get("group", ""),
                known.get("values", {}),
                _arrangements(arranged[who][-1]) if arranged[who] else Arrangements(),
                _allocation(held[0], protocol) if held else None,
                _consent(run, labels) if run else None,
                {each["visit"]: _visit(each) for each in visits[who]},
                _visit_values(visit_details[who]),
                ended.get(who) or _state(visits[who]),
                [
                    each | {"reason": ""} if is_sealed(each["reason"]) else each
                    for each in logs[who]
                ],
                who in asked,
            )
        )
    return sorted(everyone, key=lambda who: who.id) if study.is_blind else everyone


def participant_named(study: Records, identity: str) -> Participant:
    for participant in roster(study):
        if participant.id == identity:
            return participant
    raise UserError(f"{identity} is not in this copy of the study.")


def _by_participant(study: Records, query: str) -> dict[str, list[Record]]:
    found: dict[str, list[Record]] = defaultdict(list)
    for row in study.rows(query):
        found[row["participant"]].append(row)
    return found


def _opened(stored: str | bytes) -> dict[str, Any]:
    return {} if is_sealed(stored) else dict(json.loads(stored))


def _arrangements(row: Record) -> Arrangements:
    return Arrangements(bool(row["is_child"]), row["type_size"], row["extra_time"])


def _allocation(row: Record, protocol: Protocol) -> Allocation:
    plan = [Planned(*each) for each in json.loads(row["plan"])]
    hidden = _opened(row["hidden"]) or {"group": "", "slot": None, "arm": "", "visits": []}
    return Allocation(row["id"], protocol, row["laptop"], row["design"], plan, **hidden)


def _consent(run: Record, labels: dict[str, str]) -> Consent:
    return Consent(labels.get(run["version"], ""), run["consented"], bool(run["is_child"]))


def _visit(row: Record) -> Visit:
    return Visit(row["time"], row["ended"], row["run_by"], row["type_size"], row["extra_time"])


def _visit_values(rows: list[Record]) -> dict[int, dict[str, Value]]:
    """A later row replaces the values that it names, and leaves the others."""
    found: dict[int, dict[str, Value]] = {}
    for row in rows:
        found.setdefault(row["visit"], {}).update(_opened(row["body"]))
    return found


def _state(visits: list[Record]) -> State:
    if not visits:
        return State.ENROLLED
    return State.BETWEEN_VISITS if visits[-1]["ended"] else State.UNDER_WAY
