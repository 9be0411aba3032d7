"""An administrator's answer to what a bundle asked."""

from cnstudio.errors import UserError
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.erasure import Erasure, erase
from cnstudio.study.storage.requests import Request, close_request, waiting_requests
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import add_version, put_in_force, versions


def accept(study: Study, request: Request) -> Erasure | None:
    study.require_administrator()
    if request.participant:
        return erase(study, request.participant)
    with study.change():
        put_in_force(study, request.id)
        _close(study, request, Action.ACCEPTED)
    return None


def refuse(study: Study, request: Request) -> None:
    study.require_administrator()
    with study.change():
        _close(study, request, Action.REFUSED)


def requests_named(study: Study, name: str) -> list[Request]:
    """By their participant's ID or their version's label."""
    wanted, waiting = name.strip().casefold(), waiting_requests(study)
    if found := [each for each in waiting if (each.participant or each.kind).casefold() == wanted]:
        return found
    raise UserError(f"No request about '{name}' is waiting.")


def _close(study: Study, request: Request, action: Action) -> None:
    close_request(study, request)
    asked = "An erasure" if request.participant else f"Version {request.kind} of the protocol"
    audit(study, action, f"{asked}, from {request.source}", about=request.participant)
    if study.is_master and not request.participant:
        # As its own newest version, which is what the other laptops follow.
        add_version(study, versions(study)[-1].protocol, versions(study)[-1].basis)
