"""Bundles between laptops: issuing one, writing one, and merging one."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.files.export import check_writable
from cnstudio.reports.wording import counted
from cnstudio.study.storage import backups, bundle_file
from cnstudio.study.storage.assistants import admit_assistants
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.erasure import Erasure, Left, finish_erasing
from cnstudio.study.storage.export_log import note_export
from cnstudio.study.storage.keys import salt_of
from cnstudio.study.storage.laptops import MASTER, add_laptop, laptop_name, laptops_having
from cnstudio.study.storage.merging import add_rows, withdrawn
from cnstudio.study.storage.records import Record, Records
from cnstudio.study.storage.requests import Request, add_request, waiting_requests
from cnstudio.study.storage.schema import ABOUT_PARTICIPANTS, SHARED
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import Version, freeze, put_in_force, versions


@dataclass(frozen=True)
class Merge:
    rows: int
    participants: int
    responses: int
    versions: int
    clashing: list[str]
    requests: list[Request]
    erasures: list[Erasure]
    problems: list[str]

    def __str__(self) -> str:
        counts = {
            "participant": self.participants,
            "response": self.responses,
            "protocol version": self.versions,
        }
        new = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
        lines = [f"Added {new}." if new else "Brought the records up to date."] if self.rows else []
        if self.clashing:
            lines.append(
                "Clashing ID: the bundle and this copy have different records for "
                f"{', '.join(self.clashing)}. That happens when the same copy of a study is used "
                "on two laptops. Those records were not merged, and each copy keeps its own. "
                "Everything else was merged."
            )
        lines += map(str, [*self.requests, *self.erasures, *self.problems])
        return "\n".join(lines) or "Nothing new."


def issue_laptop(study: Study, name: str, path: Path) -> None:
    """Writes the bundle that sets it up. That freezes the protocol, which it may now run."""
    study.require_master("issue a laptop")
    _check_destination(path)
    with study.change():
        freeze(study)
        number = add_laptop(study, name)
        audit(study, Action.ISSUED, laptop_name(study, number))
        _write_part(study, path, (), sets_up=number)
    backups.back_up(study)


def send_bundle(
    study: Study, path: Path, *, with_participants: bool = True, for_laptop: int | None = None
) -> None:
    """Any bundle carries the protocol and the withdrawals. One for a laptop has only its people."""
    _check_destination(path)
    having = laptops_having(study) if with_participants else {}
    people = [who for who, laptop in having.items() if for_laptop in (None, laptop)]
    note_export(study, path, "encrypted bundle", people)
    # Or a restored copy could record afresh, and differently, what the bundle has carried away.
    backups.back_up(study)
    if with_participants and for_laptop is None:
        with explaining_write(path):
            bundle_file.write_bundle(study, path, study.key)
    else:
        _write_part(study, path, people, sets_up=None)


def merge_bundle(study: Study, path: Path, passphrase: str | None = None) -> Merge:
    """`passphrase` is for a bundle that was written under another than this copy's."""
    if passphrase is None:
        bundle = bundle_file.read_bundle(path, study.key)
    elif salt_of(path) != study.key.salt:
        raise UserError(f"{path.name} belongs to another study.")
    else:
        bundle = bundle_file.unlock_bundle(path, passphrase)
    with closing(bundle), study.change():
        writer = bundle.fact("written_on") or bundle.fact("laptop")
        source = laptop_name(bundle, writer) if writer is not None else "another laptop"
        if study.is_master and versions(bundle):
            freeze(study)  # or the bundle's protocol would be the only one
        before, held, known = _contents(study), withdrawn(study), versions(study)
        asked = waiting_requests(study)
        undecided = _ask_about_withdrawals(study, bundle, writer, source)
        added = add_rows(study, bundle, is_wanted=lambda _, row: row.get("id") not in undecided)
        _choose_version(study, known, source)
        audit(study, Action.MERGED, f"{path.name}, from {source}: {counted(added.rows, 'record')}")
        for each in (erased := sorted(withdrawn(study) - held)):
            audit(study, Action.ERASED, f"By a bundle from {source}", about=each)
        if erased:
            backups.mark_for_scrubbing(study)
    participants, responses = (
        len(new - old) for new, old in zip(_contents(study), before, strict=True)
    )
    erasures = finish_erasing(study, erased) if erased else []
    problems = admit_assistants(study)
    problems += backups.back_up(study) if added.rows and not erased else []
    return Merge(
        added.rows,
        participants,
        responses,
        len(versions(study)) - len(known),
        added.clashing,
        [each for each in waiting_requests(study) if each not in asked],
        erasures,
        problems,
    )


def _ask_about_withdrawals(
    study: Study, bundle: Records, writer: int | None, source: str
) -> set[str]:
    """Returns the IDs of the withdrawals that the bundle may not carry out by itself."""
    having, gone = laptops_having(study), withdrawn(study)
    consented = set(study.column("SELECT participant FROM runs"))
    pilots = set(study.column("SELECT participant FROM participants WHERE pilot"))

    def is_theirs_to_make(withdrawal: Record) -> bool:
        who = withdrawal["participant"]
        if who in gone or who in pilots or (writer == MASTER and not study.is_master):
            return True
        if who not in having:  # there is nothing here to lose, unless it is still to come
            return int(who[1:3]) == writer
        return (
            withdrawal["kind"] == Left.DECLINED and having[who] == writer and who not in consented
        )

    asking = [row for row in bundle.rows("SELECT * FROM withdrawals") if not is_theirs_to_make(row)]
    for row in asking:
        add_request(study, Request(**row, source=source))
    return {row["id"] for row in asking}


def _choose_version(study: Study, known: list[Version], source: str) -> None:
    """A laptop follows the master that it has followed so far. The master follows nobody."""
    if not known:
        return
    chosen, identities = known[-1], {each.id for each in known}
    new = sorted((each for each in versions(study) if each.id not in identities), key=_place)
    for version in new:
        if study.is_master or chosen.maker not in (None, version.maker):
            add_request(study, Request(version.id, None, version.label, version.time, source))
        elif _place(version) > _place(chosen):
            chosen = version
    put_in_force(study, chosen.id)


def _place(version: Version) -> int:
    return version.number


def _contents(study: Study) -> tuple[set[str], set[str]]:
    return (
        set(study.column("SELECT participant FROM participants")),
        set(study.column("SELECT participant || trial FROM responses WHERE trial > 0")),
    )


def _check_destination(path: Path) -> None:
    if path.suffix.lower() != bundle_file.SUFFIX:
        raise UserError(f"The name of a bundle must end in {bundle_file.SUFFIX}.")
    check_writable(path)
    if path.exists():  # it may be another laptop's, and not yet merged
        raise UserError(f"{path} already exists, and is never overwritten. Choose another name.")


def _write_part(study: Study, path: Path, people: Collection[str], sets_up: int | None) -> None:
    def is_wanted(table: str, row: Record) -> bool:
        return table not in ABOUT_PARTICIPANTS or row["participant"] in people

    with closing(Records(key=study.key)) as records, explaining_write(path):
        add_rows(records, study, SHARED, is_wanted)
        records.set_facts(
            name=study.name,
            laptop=sets_up,
            written_on=study.laptop,
            version_in_force=study.fact("version_in_force"),
        )
        bundle_file.write_bundle(records, path, study.key)
