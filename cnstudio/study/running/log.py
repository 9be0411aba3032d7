"""Adding to the log of what happened to participants. A withdrawal erases their entries."""

from cnstudio.errors import UserError
from cnstudio.study.running.roster import Logged
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.records import Records

_AUDITED = {
    Logged.EXCLUDED: Action.EXCLUDED,
    Logged.TRIAL_EXCLUDED: Action.EXCLUDED,
    Logged.REINSTATED: Action.REINSTATED,
    Logged.TRIAL_REINSTATED: Action.REINSTATED,
}


def log(
    study: Records,
    participant: str | None,
    kind: Logged,
    reason: str = "",
    **further: float | None,
) -> None:
    """One with no participant is about the whole study. Further are decibels, visit and trial."""
    entry = {"participant": participant, "kind": str(kind), "reason": reason}
    study.append("log", turn=study.next_turn("log"), **entry, **further)


def log_with_reason(
    study: Records, participant: str | None, kind: Logged, reason: str, trial: int | None = None
) -> None:
    if not reason.strip():
        raise UserError("Give a reason. It goes into the study's log.")
    with study.change():
        if kind in _AUDITED:
            study.require_administrator()
            audit(study, _AUDITED[kind], f"Trial {trial}" if trial else "", about=participant)
        log(study, participant, kind, reason.strip(), trial=trial)
