"""Judges' ratings of the responses. They merge, and are erased, with the participant."""

from collections.abc import Iterable
from typing import NamedTuple

from cnstudio.study.storage.records import Records


class Rating(NamedTuple):
    participant: str
    position: int  # of the trial, as in the long table
    judge: str
    scale: str
    value: float | None  # None takes an earlier rating back


def add_ratings(study: Records, ratings: Iterable[Rating]) -> int:
    """A later rating replaces an earlier one. Returns how many were of no response that is here."""
    here = {
        (row["participant"], row["trial"])
        for row in study.rows("SELECT participant, trial FROM responses")
    }
    known, left_out = set(read_ratings(study)), 0
    with study.change():
        for rating in ratings:
            if rating[:2] not in here:
                left_out += 1
            elif rating not in known:
                study.append(
                    "ratings",
                    participant=rating.participant,
                    turn=study.next_turn("ratings"),
                    trial=rating.position,
                    judge=rating.judge,
                    scale=rating.scale,
                    value=rating.value,
                )
    return left_out


def read_ratings(study: Records) -> list[Rating]:
    rows = study.rows(
        "SELECT participant, trial, judge, scale, value FROM ratings ORDER BY turn, time, id"
    )
    latest = {rating[:4]: rating for rating in (Rating(*row.values()) for row in rows)}
    return [rating for _, rating in sorted(latest.items()) if rating.value is not None]
