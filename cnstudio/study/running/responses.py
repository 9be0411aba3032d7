"""What was typed: a journal while its trial is open, and then a response that never changes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cnstudio.study.keystrokes import Event, Kind, decode_events, encode_events, replay
from cnstudio.study.running.roster import State
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage.records import Records, now


@dataclass(frozen=True)
class Response:
    text: str
    events: list[Event]
    seconds: float
    ended: Ended
    onset: str

    @property
    def is_whole(self) -> bool:
        return self.ended in (Ended.FINISHED, Ended.DEADLINE)


def responses_of(study: Records, participant: str) -> dict[int, Response]:
    study.require_administrator()
    return {
        row["trial"]: Response(
            row["text"],
            decode_events(row["events"]),
            row["seconds"],
            Ended(row["ended"]),
            row["time"],
        )
        for row in study.rows("SELECT * FROM responses WHERE participant = ?", participant)
    }


def answers_of(study: Records, participant: str) -> dict[tuple[int, int], dict[str, int]]:
    """By visit and trial, with 0 for the one that does not apply, and then by column."""
    study.require_administrator()
    found: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for row in study.rows(
        "SELECT 0 AS visit, trial, body FROM answers WHERE participant = ? UNION ALL "
        "SELECT iif(trial, 0, visit), trial, body FROM questionnaires WHERE participant = ?",
        participant,
        participant,
    ):
        found[row["visit"], row["trial"]] |= json.loads(row["body"])
    return found


def end_run(study: Records, participant: str, how: State) -> None:
    """What was typed in an open trial is kept, as a response that was cut short."""
    with study.change():
        query = "SELECT DISTINCT trial FROM typing WHERE participant = ?"
        for trial in study.column(query, participant):
            events, milliseconds = typed_so_far(study, participant, trial)
            events.append(Event(milliseconds, Kind.INTERRUPTED))
            store_response(study, participant, trial, events, milliseconds, Ended.INTERRUPTED)
        study.execute("DELETE FROM answering WHERE participant = ?", participant)
        study.insert("endings", participant=participant, how=str(how), time=now())


def typed_so_far(study: Records, participant: str, trial: int) -> tuple[list[Event], int]:
    query = "SELECT * FROM typing WHERE participant = ? AND trial = ? ORDER BY rowid"
    rows = study.rows(query, participant, trial)
    events = [event for row in rows for event in decode_events(row["events"])]
    return events, rows[-1]["milliseconds"] if rows else 0


def store_response(
    study: Records, who: str, trial: int, events: Sequence[Event], milliseconds: int, ended: Ended
) -> None:
    events = sorted(events, key=lambda event: event.milliseconds)  # a dead key is noted late
    where = "FROM typing WHERE participant = ? AND trial = ?"
    study.insert(
        "responses",
        participant=who,
        trial=trial,
        text=replay(events)[0],
        events=encode_events(events),
        seconds=milliseconds / 1000,
        ended=str(ended),
        time=study.column(f"SELECT min(time) {where}", who, trial)[0],
    )
    study.execute(f"DELETE {where}", who, trial)
