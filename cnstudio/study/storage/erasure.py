"""Withdrawal: all that the study holds on a participant goes, and only the ID and the date stay."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.locations import studies_folder
from cnstudio.study.storage import backups
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.codes import read_id
from cnstudio.study.storage.export_log import exports_holding, remove_unfinished_exports
from cnstudio.study.storage.keys import salt_of
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.merging import remove_withdrawn, withdrawn
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.study import SUFFIX, Study


class Left(StrEnum):
    """Why someone was erased, which is all that the flow of participants knows of them."""

    WITHDREW = "withdrew"
    DECLINED = "declined"
    PILOT = "pilot"


@dataclass(frozen=True)
class Erasure:
    participant: str
    out_of_reach: list[str]
    other_laptops: list[str]

    def __str__(self) -> str:
        lines = [f"{self.participant} is erased from this copy of the study."]
        if self.out_of_reach:
            lines += [
                "These may still hold their data, and CN Studio cannot reach them. Delete any "
                "that you still have:",
                "\n".join(f"• {each}" for each in self.out_of_reach),
            ]
        else:
            lines += ["They are erased from its backups too, and no export holds their data."]
        if self.other_laptops:
            lines += [
                "To erase them on the other laptops too, write a bundle here and merge it on: "
                f"{', '.join(self.other_laptops)}."
            ]
        return "\n\n".join(lines)


def erase(study: Study, typed_id: str) -> Erasure:
    """Also someone whose data has yet to come from another laptop. Again, it repeats the list."""
    study.require_administrator()
    participant = read_id(typed_id)
    laptop = int(participant[1:3])
    enrolled = study.column("SELECT participant FROM participants")
    asked = {each.participant: each for each in waiting_requests(study) if each.participant}
    is_known = participant in {*enrolled, *withdrawn(study), *asked}
    if not is_known and (laptop == study.laptop or laptop not in laptop_names(study)):
        raise UserError(f"{participant} was never enrolled in this study.")
    if request := asked.get(participant):  # the very record, or the two copies would differ
        return withdraw(study, participant, Left(request.kind), id=request.id, time=request.time)
    has_declined = participant in unerased_decliners(study)
    return withdraw(study, participant, Left.DECLINED if has_declined else Left.WITHDREW)


def withdraw(study: Study, participant: str, why: Left, **record: str) -> Erasure:
    with study.change():
        if participant not in withdrawn(study):
            query = "SELECT 1 FROM participants WHERE pilot AND participant = ?"
            kind = Left.PILOT if study.column(query, participant) else why
            study.append("withdrawals", participant=participant, kind=str(kind), **record)
            audit(study, Action.ERASED, kind.capitalize(), about=participant)
        remove_withdrawn(study)
        backups.mark_for_scrubbing(study)
    return finish_erasing(study, [participant])[0]


def unerased_decliners(study: Records) -> set[str]:
    """The first release only logged a refusal. A migration must not erase, so they are hidden."""
    query = "SELECT participant FROM log WHERE kind = 'consent declined'"
    return set(study.column(f"{query} EXCEPT SELECT participant FROM runs"))


def reasons_for_leaving(study: Records) -> dict[str, Left]:
    rows = study.rows("SELECT participant, kind FROM withdrawals ORDER BY time DESC, id")
    erased = {row["participant"]: Left(row["kind"]) for row in rows}
    pilots = set(study.column("SELECT participant FROM participants WHERE pilot"))
    return dict.fromkeys(unerased_decliners(study) - pilots, Left.DECLINED) | erased


def finish_erasing(study: Study, participants: Sequence[str]) -> list[Erasure]:
    with suppress(UserError):  # it needs room, and the deleted rows are already overwritten
        study.compact()
    backups.back_up(study)
    left = [
        f"{path} (backups, which the app will try to clean each time you unlock the study)"
        for path in backups.scrub(study)
    ]
    left += [f"{path} (an export that was cut off)" for path in remove_unfinished_exports(study)]
    left += [f"{path} (another copy of this study)" for path in _other_copies(study)]
    others = [name for number, name in laptop_names(study).items() if number != study.laptop]
    return [
        Erasure(each, [*map(str, exports_holding(study, each)), *left], others)
        for each in participants
    ]


def _other_copies(study: Study) -> Iterator[Path]:
    """Such as one that was opened from a backup. No list of exports or laptops has those."""
    for path in sorted(studies_folder().glob(f"*{SUFFIX}")):
        with suppress(UserError, OSError):
            if salt_of(path) == study.key.salt and not path.samefile(study.path):
                yield path
