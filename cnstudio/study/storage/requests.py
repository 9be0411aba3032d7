"""What a bundle asks of this copy and cannot do by itself: an erasure, or another protocol.

A request waits here until an administrator accepts or refuses it. Meanwhile nothing is erased, and
its participant is left out of every export.
"""

from dataclasses import dataclass

from cnstudio.study.storage.records import Records


@dataclass(frozen=True)
class Request:
    id: str  # of the withdrawal or the version
    participant: str | None
    kind: str  # why they left, or else the version's label
    time: str  # at which that was made
    source: str  # the laptop that wrote the bundle

    def __str__(self) -> str:
        if self.participant:
            return (
                f"A bundle from {self.source} asks to erase {self.participant}. They are left out "
                "of exports until an administrator decides."
            )
        return (
            f"A bundle from {self.source} has version {self.kind} of the protocol, which was made "
            "by another master copy. It will not be used here unless an administrator accepts it."
        )


def waiting_requests(study: Records) -> list[Request]:
    rows = study.rows(
        "SELECT id, participant, kind, time, source FROM requests WHERE NOT is_decided AND "
        "(participant IS NULL OR participant NOT IN (SELECT participant FROM withdrawals)) "
        "ORDER BY rowid"
    )
    return [Request(**row) for row in rows]


def add_request(study: Records, request: Request) -> None:
    """One that has been decided is not asked again."""
    values = vars(request).values()
    study.execute("INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, ?, 0)", *values)


def close_request(study: Records, request: Request) -> None:
    study.execute("UPDATE requests SET is_decided = 1 WHERE id = ?", request.id)
