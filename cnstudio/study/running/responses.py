"""What was typed: a journal while its trial is open, and then a response that never changes."""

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


def end_run(study: Records, participant: str, how: State) -> None:
    """What was typed in an open trial is kept, as a response that was cut short."""
    with study.change():
        query = "SELECT DISTINCT trial FROM typing WHERE participant = ?"
        for trial in study.column(query, participant):
            events, milliseconds = typed_so_far(study, participant, trial)
            events.append(Event(milliseconds, Kind.INTERRUPTED))
            seal(study, participant, trial, events, milliseconds, Ended.INTERRUPTED)
        study.insert("endings", participant=participant, how=str(how), time=now())


def typed_so_far(study: Records, participant: str, trial: int) -> tuple[list[Event], int]:
    query = "SELECT * FROM typing WHERE participant = ? AND trial = ? ORDER BY rowid"
    rows = study.rows(query, participant, trial)
    events = [event for row in rows for event in decode_events(row["events"])]
    return events, rows[-1]["milliseconds"] if rows else 0


def seal(
    study: Records, who: str, trial: int, events: Sequence[Event], milliseconds: int, ended: Ended
) -> None:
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
