"""The writing process as tables: every key, every pause and every burst."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from cnstudio.files.cells import Cell, Row
from cnstudio.study.export.tables import pause_threshold
from cnstudio.study.export.variables import TableInParts
from cnstudio.study.keystrokes import Event, Kind
from cnstudio.study.protocol.codebook import PARTICIPANT, Variable
from cnstudio.study.running.responses import responses_of
from cnstudio.study.running.roster import roster
from cnstudio.study.running.tasks import PRACTICE, baseline_number
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import versions
from cnstudio.study.writing_process import EndedBy, Location, bursts_in, edits_in, pauses_in

_START = Variable("milliseconds", "Time from the prompt's onset (ms)")
_LENGTH = Variable("length_ms", "How long it lasted (ms)")


def _category(name: str, label: str, kinds: Iterable[str]) -> Variable:
    return Variable(name, label, "category", categories=tuple(map(str, kinds)))


def key_table(study: Study) -> TableInParts:
    variables = [
        _START,
        _category("event", "A key going down or up, an edit, or a flag", Kind),
        Variable("text", "The name of the key, or what the edit put in", "text"),
        Variable("at", "Characters before the edit"),
        Variable("removed", "Characters that the edit took out"),
    ]

    def rows(events: Sequence[Event]) -> Iterable[Sequence[Cell]]:
        edit = str(Kind.EDIT)
        return (each if each.kind == edit else (*each[:3], None, None) for each in events)

    return _for_each_trial(study, variables, rows)


def pause_table(study: Study, pause: int | None = None) -> TableInParts:
    variables = [_START, _LENGTH, _category("location", "Where in the text it fell", Location)]
    threshold = pause_threshold(study, pause)
    return _for_each_trial(study, variables, lambda log: pauses_in([*edits_in(log)], threshold))


def burst_table(study: Study, pause: int | None = None) -> TableInParts:
    ending = "What ended it: a pause for a P-burst, and a revision for an R-burst"
    characters = Variable("characters", "Characters typed")
    variables = [_START, _LENGTH, characters, _category("ended_by", ending, EndedBy)]
    threshold = pause_threshold(study, pause)
    return _for_each_trial(study, variables, lambda log: bursts_in([*edits_in(log)], threshold))


def _for_each_trial(
    study: Study,
    variables: list[Variable],
    rows_of: Callable[[Sequence[Event]], Iterable[Sequence[Cell]]],
) -> TableInParts:
    visits = max((each.protocol.visit_count for each in versions(study)), default=1)
    places: dict[float, str] = {baseline_number(1): "typing baseline", PRACTICE: "practice"}
    places |= {baseline_number(n): f"typing baseline at visit {n}" for n in range(2, visits + 1)}
    have_written = set(study.column("SELECT participant FROM responses"))
    people = [who.id for who in roster(study) if who.is_exported and who.id in have_written]

    def part(who: str) -> list[Row]:
        return [
            (who, position, *row)
            for position, response in sorted(responses_of(study, who).items())
            for row in rows_of(response.events)
        ]

    position = Variable("position", "Place of the trial", values=places)
    parts = [partial(part, who) for who in people]
    return TableInParts([PARTICIPANT, position, *variables], people, parts)
