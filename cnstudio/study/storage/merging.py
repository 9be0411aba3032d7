"""Adding one copy's rows to another's, and carrying out withdrawals."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cnstudio.study.storage.records import Record, Records
from cnstudio.study.storage.schema import ERASABLE, SHARED
from cnstudio.study.storage.sealing import is_sealed


class Added(NamedTuple):
    rows: int  # apart from the audit trail's, which every bundle has more of
    clashing: list[str]  # participants, or tables that are about none


def withdrawn(records: Records) -> set[str]:
    return set(records.column("SELECT participant FROM withdrawals"))


def add_rows(
    target: Records,
    source: Records,
    tables: Sequence[str] = SHARED,
    is_wanted: Callable[[str, Record], bool] = lambda table, row: True,
) -> Added:
    """Where the two disagree about a participant, none of that participant's rows is added."""
    new: list[tuple[str, Record]] = []
    clashing: set[str] = set()
    for table in tables:
        keys = target.database.table(table).pks
        known = {
            tuple(row[key] for key in keys): row for row in target.rows(f"SELECT * FROM {table}")
        }
        for row in source.rows(f"SELECT * FROM {table}"):
            ours = known.get(tuple(row[key] for key in keys))
            if ours is None and is_wanted(table, row):
                new.append((table, row))
            elif ours is not None and _differ(ours, row):
                clashing.add(row.get("participant") or table)
    gone = withdrawn(target) | {row["participant"] for table, row in new if table == "withdrawals"}
    barred = gone | clashing
    new = [
        (table, row)
        for table, row in new
        if table not in ERASABLE or row["participant"] not in barred
    ]
    with target.change():
        for table, row in new:
            target.insert(table, **row)
        remove_withdrawn(target)
    return Added(sum(table != "audit" for table, _ in new), sorted(clashing - gone))


def remove_withdrawn(records: Records) -> None:
    for table in ERASABLE:
        records.execute(
            f"DELETE FROM {table} WHERE participant IN (SELECT participant FROM withdrawals)"
        )


def _differ(ours: Record, theirs: Record) -> bool:
    """As far as can be seen: one value is sealed differently each time."""
    return any(
        value != theirs[name] and not (is_sealed(value) or is_sealed(theirs[name]))
        for name, value in ours.items()
    )
