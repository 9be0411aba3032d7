"""The audit trail: who did what, on which laptop, and when. It merges, and is never erased.

So an entry may name a participant's ID, and must say nothing else about them.
"""

import getpass
import hashlib
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from cnstudio.locations import home_folder
from cnstudio.study.storage.keys import salt_of
from cnstudio.study.storage.records import Records, now
from cnstudio.study.storage.study import Study


class Action(StrEnum):
    """Their order is that of their codes in SPSS, so add new ones at the end."""

    CREATED = "created the study"
    SET_UP = "set up a copy"
    TOOK_OVER = "took over"
    RESTORED = "restored a backup"
    UNLOCKED = "unlocked"
    FAILED_TO_UNLOCK = "failed to unlock"
    CHANGED_PASSPHRASE = "changed the passphrase"
    SHOWED_RECOVERY_KEY = "showed the recovery key"
    ADDED_ASSISTANT = "added an assistant"
    REMOVED_ASSISTANT = "removed an assistant"
    FROZE = "froze the protocol"
    ENROLLED = "enrolled"
    CORRECTED = "corrected details"
    HANDED_OVER = "handed over"
    STARTED_RUN = "started a run"
    TOOK_CONSENT = "took consent"
    EXCLUDED = "excluded"
    REINSTATED = "reinstated"
    ISSUED = "issued a laptop"
    MERGED = "merged a bundle"
    ACCEPTED = "accepted a request"
    REFUSED = "refused a request"
    EXPORTED = "exported"
    ERASED = "erased"


def audit(study: Records, action: Action, detail: str = "", *, about: str | None = None) -> None:
    _add(study, now(), study.user, action, detail, about)


def administrator(name: str = "") -> str:
    """The passphrase proves the role. The name is as it was given, or the computer's account."""
    return f"{' '.join(name.split()) or _account()} (administrator)"


def note_failed_unlock(path: Path) -> None:
    """Outside the study, which cannot be written without its key, until it is next unlocked."""
    with suppress(OSError):  # the wrong passphrase is what there is to report
        (file := _failures_file(path)).parent.mkdir(0o700, parents=True, exist_ok=True)
        with file.open("a", encoding="utf-8") as notes:
            notes.write(f"{now()} {_account()}\n")


def take_in_failed_unlocks(study: Study) -> None:
    with suppress(OSError):  # as a rule there are none
        file = _failures_file(study.path)
        with study.change():
            for line in file.read_text("utf-8", "replace").splitlines():
                time, _, account = line.partition(" ")
                detail = f"The computer's account was {account}."
                _add(study, time, "unknown", Action.FAILED_TO_UNLOCK, detail, None)
        file.unlink()


def _add(
    study: Records, time: str, who: str, action: Action, detail: str, about: str | None
) -> None:
    study.append(
        "audit",
        time=time,
        turn=study.next_turn("audit"),
        laptop=study.fact("laptop"),
        who=who,
        action=str(action),
        about=about,
        detail=storable(detail),
    )


def storable(text: object) -> str:
    """A file's name may have bytes that are no text."""
    return str(text).encode(errors="replace").decode()


def _failures_file(path: Path) -> Path:
    name = hashlib.sha256(salt_of(path) + bytes(path.resolve())).hexdigest()[:24]
    return home_folder() / "failed-unlocks" / f"{name}.txt"


def _account() -> str:
    try:
        return storable(getpass.getuser())
    except (OSError, KeyError):  # the system has no name for it
        return "unknown"
