"""Bundles between laptops: issuing one, writing one, and merging one."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import explaining_write
from cnstudio.files.export import check_writable
from cnstudio.study.storage import backups, bundle_file
from cnstudio.study.storage.erasure import Erasure, finish_erasing
from cnstudio.study.storage.export_log import note_export
from cnstudio.study.storage.keys import salt_of
from cnstudio.study.storage.laptops import add_laptop
from cnstudio.study.storage.merging import add_rows, withdrawn
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.schema import ABOUT_THE_STUDY
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import freeze, versions


@dataclass(frozen=True)
class Merge:
    rows: int
    participants: int
    responses: int
    versions: int
    erasures: list[Erasure] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if not self.rows:
            return "Nothing new."
        counts = {
            "participant": self.participants,
            "response": self.responses,
            "protocol version": self.versions,
        }
        new = ", ".join(f"{n} {noun}{'s' if n > 1 else ''}" for noun, n in counts.items() if n)
        lines = [f"Added {new}." if new else "Brought the records up to date."]
        return "\n".join([*lines, *map(str, self.erasures), *self.problems])


def issue_laptop(study: Study, name: str, path: Path) -> None:
    """Writes the bundle that sets it up. That freezes the protocol, which it may now run."""
    if not study.is_master:
        raise UserError("Only the master copy can issue a laptop.")
    _check_destination(path)
    with study.change():
        freeze(study)
        _write_without_participants(study, path, add_laptop(study, name))
    backups.back_up(study)


def send_bundle(study: Study, path: Path, *, with_participants: bool = True) -> None:
    """Without participants it still carries the protocol and the withdrawals."""
    _check_destination(path)
    if not with_participants:
        _write_without_participants(study, path, None)
        return
    note_export(study, path, "encrypted bundle")
    # Or a restored copy could record afresh, and differently, what the bundle has carried away.
    backups.back_up(study)
    with explaining_write(path):
        bundle_file.write_bundle(study, path, study.key)


def merge_bundle(study: Study, path: Path, passphrase: str | None = None) -> Merge:
    """`passphrase` is for a bundle that was written under another than this copy's."""
    if passphrase is None:
        bundle = bundle_file.read_bundle(path, study.key)
    elif salt_of(path) != study.key.salt:
        raise UserError(f"{path.name} belongs to another study.")
    else:
        bundle, _ = bundle_file.unlock_bundle(path, passphrase)
    with closing(bundle), study.change():
        before, held, known = _contents(study), withdrawn(study), len(versions(study))
        rows = add_rows(study, bundle)
        if erased := withdrawn(study) - held:
            backups.mark_for_scrubbing(study)
    participants, responses = (
        len(new - old) for new, old in zip(_contents(study), before, strict=True)
    )
    erasures = finish_erasing(study, sorted(erased)) if erased else []
    problems = backups.back_up(study) if rows and not erased else []
    return Merge(rows, participants, responses, len(versions(study)) - known, erasures, problems)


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


def _write_without_participants(study: Study, path: Path, sets_up: int | None) -> None:
    with closing(Records()) as records, explaining_write(path):
        add_rows(records, study, ABOUT_THE_STUDY)
        records.set_facts(name=study.name, laptop=sets_up)
        bundle_file.write_bundle(records, path, study.key)
