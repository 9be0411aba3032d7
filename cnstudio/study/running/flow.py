"""The flow of participants, from enrolment to the end of their runs, as CONSORT asks for it."""

from collections import Counter
from dataclasses import dataclass

from cnstudio.study.running.roster import State, roster
from cnstudio.study.storage.erasure import Left, reasons_for_leaving
from cnstudio.study.storage.records import Records


@dataclass(frozen=True)
class Flow:
    """Everyone who was enrolled is counted once. The erased have no group to be counted in."""

    declined: int
    withdrew: int
    did_not_come: int
    waiting: int
    consented: frozenset[str]

    @property
    def before_consent(self) -> dict[str, int]:
        return {
            "Declined to take part": self.declined,
            "Withdrew their data": self.withdrew,
            "Left or excluded before consent": self.did_not_come,
            "Not yet begun": self.waiting,
        }

    @property
    def enrolled(self) -> int:
        return sum(self.before_consent.values()) + len(self.consented)


def flow_of(study: Records) -> Flow:
    real = [each for each in roster(study) if not (each.is_pilot or each.state is State.DECLINED)]
    left = Counter(reasons_for_leaving(study).values())
    unconsented = [each for each in real if not (each.consent or each.awaits_erasure)]
    return Flow(
        declined=left[Left.DECLINED],
        withdrew=left[Left.WITHDREW] + sum(each.awaits_erasure for each in real),
        did_not_come=sum(not each.counts for each in unconsented),
        waiting=sum(each.counts for each in unconsented),
        consented=frozenset(each.id for each in real if each.is_exported),
    )
