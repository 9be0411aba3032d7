"""Everything that a study knows about each participant, but for key timings and scores."""

import json
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

from cnstudio.errors import UserError
from cnstudio.study.protocol.counterbalance import Planned
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.storage.records import Record, Records
from cnstudio.study.storage.versions import stored_protocol, versions

Value = str | float | None


class State(StrEnum):
    ENROLLED = "enrolled"
    UNDER_WAY = "under way"
    FINISHED = "finished"
    STOPPED = "stopped"
    DROPPED_OUT = "dropped out"


class Logged(StrEnum):
    """The kinds of entry in the log."""

    SOUND_CHECK = "sound check"
    BEGAN = "run began"
    DECLINED = "consent declined"
    INTERRUPTED = "interrupted"
    SOUND_FAILED = "sound failed"
    CORRECTED = "details corrected"
    EXCLUDED = "excluded"
    REINSTATED = "reinstated"
    DROPPED_OUT = "dropped out"
    DEVIATION = "deviation"


@dataclass(frozen=True)
class Allocation:
    protocol: Protocol
    version: str  # empty for a pilot
    group: str  # in whose blocks the slot is, even if the group is corrected later
    design: str
    slot: int
    plan: list[Planned]
    consented: str

    @property
    def order(self) -> str:
        names = (self.protocol.conditions[each.condition].name for each in self.plan)
        return " > ".join(dict.fromkeys(names))


@dataclass(frozen=True)
class Participant:
    id: str
    laptop: int
    is_pilot: bool
    group: str
    values: dict[str, Value]
    allocation: Allocation | None
    state: State
    log: list[Record]

    def logged(self, *kinds: Logged) -> list[Record]:
        return [entry for entry in self.log if entry["kind"] in kinds]

    @property
    def exclusion(self) -> str:
        """The reason, if they are excluded."""
        last = self.logged(Logged.EXCLUDED, Logged.REINSTATED)[-1:]
        return last[0]["reason"] if last and last[0]["kind"] == Logged.EXCLUDED else ""

    @property
    def counts(self) -> bool:
        """Towards the sample, and so holds a slot once the run has begun."""
        has_left = self.state in (State.STOPPED, State.DROPPED_OUT)
        return not (self.is_pilot or has_left or self.exclusion)


def roster(study: Records) -> list[Participant]:
    """In order of enrolment, and the same on any copy that has the same records."""
    details = {
        row["participant"]: json.loads(row["body"])
        for row in study.rows("SELECT * FROM details ORDER BY turn, time, id")
    }
    logs: dict[str, list[Record]] = defaultdict(list)
    for row in study.rows("SELECT * FROM log ORDER BY turn, time, id"):
        logs[row["participant"]].append(row)
    labels = {version.id: version.label for version in versions(study)}
    allocations = {
        row["participant"]: Allocation(
            stored_protocol(study, row["protocol"]),
            labels.get(row["version"], ""),
            row["allocated_in"],
            row["design"],
            row["slot"],
            [Planned(*each) for each in json.loads(row["plan"])],
            row["consented"],
        )
        for row in study.rows("SELECT * FROM runs")
    }
    states = dict.fromkeys(allocations, State.UNDER_WAY) | {
        row["participant"]: State(row["how"]) for row in study.rows("SELECT * FROM endings")
    }
    return [
        Participant(
            who := row["participant"],
            row["laptop"],
            bool(row["pilot"]),
            details[who]["group"],
            details[who]["values"],
            allocations.get(who),
            states.get(who, State.ENROLLED),
            logs[who],
        )
        for row in study.rows(
            "SELECT * FROM participants JOIN "
            "(SELECT participant, min(turn) AS turn FROM details GROUP BY participant) "
            "USING (participant) ORDER BY laptop, turn, participant"
        )
    ]


def participant_named(study: Records, identity: str) -> Participant:
    for participant in roster(study):
        if participant.id == identity:
            return participant
    raise UserError(f"{identity} is not in this copy of the study.")


def log(
    study: Records,
    participant: str | None,
    kind: Logged,
    reason: str = "",
    decibels: float | None = None,
) -> None:
    """An entry with no participant is about the whole study."""
    turn = study.next_turn("log")
    study.append(
        "log", participant=participant, turn=turn, kind=str(kind), reason=reason, decibels=decibels
    )


def log_with_reason(study: Records, participant: str | None, kind: Logged, reason: str) -> None:
    if not reason.strip():
        raise UserError("Give a reason. It goes into the study's log.")
    log(study, participant, kind, reason.strip())
