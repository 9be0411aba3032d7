"""Adding one copy's rows to another's, and carrying out withdrawals."""

from collections.abc import Sequence

from cnstudio.errors import UserError
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.schema import ERASABLE, SHARED


def withdrawn(records: Records) -> set[str]:
    return set(records.column("SELECT participant FROM withdrawals"))


def add_rows(target: Records, source: Records, tables: Sequence[str] = SHARED) -> int:
    """Returns how many were new. Where the two disagree, nothing is added."""
    gone = withdrawn(target) | withdrawn(source)
    clashing: set[str] = set()
    added = 0
    with target.change():
        for table in tables:
            keys = target.database.table(table).pks
            known = {
                tuple(row[key] for key in keys): row
                for row in target.rows(f"SELECT * FROM {table}")
            }
            for row in source.rows(f"SELECT * FROM {table}"):
                if table in ERASABLE and row["participant"] in gone:
                    continue
                ours = known.get(tuple(row[key] for key in keys))
                if ours is None:
                    target.insert(table, **row)
                    added += 1
                elif ours != row:
                    clashing.add(row.get("participant") or table)
        if clashing:
            raise UserError(
                f"Clashing ID: the bundle and this copy have different records for "
                f"{', '.join(sorted(clashing))}. That happens when one copy is used on two "
                "laptops. Nothing was merged, and both records are kept where they are."
            )
        remove_withdrawn(target)
    return added


def remove_withdrawn(records: Records) -> None:
    for table in ERASABLE:
        records.execute(
            f"DELETE FROM {table} WHERE participant IN (SELECT participant FROM withdrawals)"
        )
