"""Withdrawal: all that the study holds on a participant goes, and only the ID and the date stay."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from cnstudio.errors import UserError
from cnstudio.study.storage import backups
from cnstudio.study.storage.codes import read_id
from cnstudio.study.storage.export_log import exports_holding
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.merging import remove_withdrawn, withdrawn
from cnstudio.study.storage.study import Study


@dataclass(frozen=True)
class Erasure:
    participant: str
    out_of_reach: list[str]
    other_laptops: list[str]

    def __str__(self) -> str:
        lines = [f"{self.participant} is erased from this copy of the study."]
        if self.out_of_reach:
            lines += ["These may still hold their data, and CN Studio cannot reach them:"]
            lines += [f"• {each}" for each in self.out_of_reach]
        else:
            lines += ["Its backups are clean, and no export holds their data."]
        if self.other_laptops:
            lines += [f"A bundle takes the withdrawal to: {', '.join(self.other_laptops)}."]
        return "\n".join(lines)


def erase(study: Study, typed_id: str) -> Erasure:
    """Also someone whose data has yet to come from another laptop. Again, it repeats the list."""
    participant = read_id(typed_id)
    laptop = int(participant[1:3])
    enrolled = study.column("SELECT participant FROM participants")
    is_known = participant in {*enrolled, *withdrawn(study)}
    if not is_known and (laptop == study.laptop or laptop not in laptop_names(study)):
        raise UserError(f"{participant} was never enrolled in this study.")
    with study.change():
        if participant not in withdrawn(study):
            study.append("withdrawals", participant=participant)
        remove_withdrawn(study)
        backups.mark_for_scrubbing(study)
    return finish_erasing(study, [participant])[0]


def finish_erasing(study: Study, participants: Sequence[str]) -> list[Erasure]:
    with suppress(UserError):  # it needs room, and the deleted rows are already overwritten
        study.compact()
    backups.back_up(study)
    left = [f"{path} (backups; tried again at each unlocking)" for path in backups.scrub(study)]
    others = [name for number, name in laptop_names(study).items() if number != study.laptop]
    return [
        Erasure(each, [*map(str, exports_holding(study, each)), *left], others)
        for each in participants
    ]
