"""Judges' ratings of the responses. They merge, and are erased, with the participant."""

from collections.abc import Iterable
from typing import NamedTuple

from cnstudio.study.storage.records import Records


class Rating(NamedTuple):
    participant: str
    trial: int  # its position, as in the long table
    judge: str
    scale: str
    value: float | None  # None takes an earlier rating back


def add_ratings(study: Records, ratings: Iterable[Rating]) -> None:
    """A later rating replaces an earlier one. One of no response that is here is left out."""
    here = {tuple(row.values()) for row in study.rows("SELECT participant, trial FROM responses")}
    known = set(read_ratings(study))
    with study.change():
        for rating in ratings:
            if rating[:2] in here and rating not in known:
                study.append("ratings", turn=study.next_turn("ratings"), **rating._asdict())


def read_ratings(study: Records) -> list[Rating]:
    rows = study.rows(
        "SELECT participant, trial, judge, scale, value FROM ratings ORDER BY turn, time, id"
    )
    latest = {rating[:4]: rating for rating in (Rating(*row.values()) for row in rows)}
    return [rating for _, rating in sorted(latest.items()) if rating.value is not None]
