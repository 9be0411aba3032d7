"""Enrolling participants, from a form or a table."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import MISSING_NUMBER
from cnstudio.files.tables import read_columns
from cnstudio.reports.apa import listed
from cnstudio.study.protocol.definition import Field, Protocol
from cnstudio.study.running.allocation import prepare_waiting
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged, Participant, Value, roster
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.codes import new_id
from cnstudio.study.storage.laptops import READING_COPY
from cnstudio.study.storage.merging import withdrawn
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.versions import current_protocol

GROUP = "group"
MOST_IMPORTED = 2000
_LONGEST_VALUE = 500
_FEWEST_ALIKE = 3  # details that two people must both have, unless one of them has only two
_MOST_LISTED = 20
_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d\d?)?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_SPELLINGS = {"y": "yes", "true": "yes", "n": "no", "false": "no"}


@dataclass(frozen=True)
class Details:
    group: str
    values: dict[str, Value]


@dataclass(frozen=True)
class Import:
    rows: list[Details]
    notes: list[str]


def read_details(protocol: Protocol, typed: Mapping[str, str]) -> Details:
    """`typed` has the group and the fields by name. Only the group must be given."""
    group = _choice("The group", typed.get(GROUP, ""), protocol.groups)
    values = read_values(protocol.enrolment_fields, typed)
    return Details(group, {name: value for name, value in values.items() if value is not None})


def read_values(fields: Sequence[Field], typed: Mapping[str, str]) -> dict[str, Value]:
    return {field.name: read_value(field, typed.get(field.name, "")) for field in fields}


def enrol(study: Records, details: Details, *, as_pilot: bool = False) -> str:
    return enrol_all(study, [details], as_pilots=as_pilot)[0]


def enrol_all(study: Records, rows: Sequence[Details], *, as_pilots: bool = False) -> list[str]:
    if not as_pilots:
        study.require_administrator()
    if (laptop := study.fact("laptop")) == READING_COPY:
        raise UserError("This copy is only for reading. Enrol on one of the study's laptops.")
    taken = {*study.column("SELECT participant FROM participants"), *withdrawn(study)}
    enrolled = []
    with study.change():
        for details in rows:
            while (participant := new_id(laptop)) in taken:
                pass
            taken.add(participant)
            enrolled.append(participant)
            # Its row's own random ID tells two people apart who were somehow given one ID.
            study.append("participants", participant=participant, laptop=laptop, pilot=as_pilots)
            _add_details(study, participant, details)
            audit(study, Action.ENROLLED, "Pilot" if as_pilots else "", about=participant)
        prepare_waiting(study)
    return enrolled


def correct(study: Records, participant: Participant, details: Details, reason: str) -> None:
    """The earlier details stay on record. Once a run has begun, a change needs a reason."""
    study.require_administrator()
    asked = {field.name for field in current_protocol(study).enrolment_fields}
    unasked = {name: value for name, value in participant.values.items() if name not in asked}
    details = Details(details.group, unasked | details.values)
    if details == Details(participant.group, participant.values):
        return
    with study.change():
        if participant.consent:
            log_with_reason(study, participant.id, Logged.CORRECTED, reason)
        _add_details(study, participant.id, details)
        audit(study, Action.CORRECTED, about=participant.id)
        prepare_waiting(study)


def look_alike(protocol: Protocol, one: Mapping[str, Value], other: Mapping[str, Value]) -> bool:
    """Whether two sets of details may be one person's, whatever groups they were put in."""
    shared = [name for name in one if name in other]
    same = [name for name in shared if str(one[name]).casefold() == str(other[name]).casefold()]
    if unique := [each.name for each in protocol.fields if each.is_unique and each.name in shared]:
        return any(name in same for name in unique)
    return len(same) == len(shared) >= min(_FEWEST_ALIKE, len(one), len(other)) > 1


def lookalikes(
    protocol: Protocol, values: Mapping[str, Value], everyone: Sequence[Participant]
) -> list[str]:
    return [each.id for each in everyone if look_alike(protocol, values, each.values)]


def read_enrolments(study: Records, path: Path) -> Import:
    """Only the group and the protocol's fields are read, so a column of names never gets in."""
    study.require_administrator()
    protocol = current_protocol(study)
    spellings = {GROUP: GROUP} | {
        spelling: field.name
        for field in protocol.enrolment_fields
        for spelling in (field.title, field.name)
    }
    table = read_columns(path, list(spellings))
    if not 0 < len(table.rows) <= MOST_IMPORTED:
        raise UserError(f"{path} has {len(table.rows):,} rows. Import 1 to {MOST_IMPORTED:,}.")
    known = {_folded(spelling): name for spelling, name in spellings.items()}
    names = [known.get(_folded(column), "") for column in table.columns]
    if GROUP not in names:
        raise UserError(f"{path} has no column named '{GROUP}', which every participant needs.")
    for name in filter(None, names):
        if names.count(name) > 1:
            raise UserError(f"{path} has more than one column for '{name}'.")
    rows = []
    for number, cells in enumerate(table.rows, 1):
        try:
            rows.append(read_details(protocol, dict(zip(names, cells, strict=True))))
        except UserError as error:
            raise UserError(f"Row {number} below the header of {path.name}: {error}") from None
    _refuse_repeats(study, rows, path)
    unread = [column for column, name in zip(table.columns, names, strict=True) if not name]
    absent = [field.name for field in protocol.enrolment_fields if field.name not in names]
    notes = {
        "Not read, and not stored": unread,
        "Left empty, because the table has no such column": absent,
    }
    shown = {what: ", ".join(filter(str.strip, which)) for what, which in notes.items()}
    told = [f"{what}: {which}." for what, which in shown.items() if which]
    return Import(rows, [*table.notes, *told, *_warn_of_lookalikes(study, rows)])


def _warn_of_lookalikes(study: Records, rows: Sequence[Details]) -> list[str]:
    protocol, everyone, pairs = current_protocol(study), roster(study), []
    for number, details in enumerate(rows, 1):
        earlier = enumerate(rows[: number - 1], 1)
        alike = lookalikes(protocol, details.values, everyone)
        alike += (
            f"row {n}" for n, each in earlier if look_alike(protocol, details.values, each.values)
        )
        pairs += [f"row {number} (like {alike[0]})"] if alike else []
    return [f"These may be the same person twice: {listed(pairs, _MOST_LISTED)}."] if pairs else []


def _refuse_repeats(study: Records, rows: Sequence[Details], path: Path) -> None:
    enrolled = [json.loads(body) for body in study.column("SELECT body FROM details")]
    again = [
        str(number)
        for number, details in enumerate(rows, 1)
        if details.values and vars(details) in enrolled
    ]
    if again:
        raise UserError(
            f"These rows of {path.name} match, in every value, someone who is enrolled already: "
            f"{listed(again, _MOST_LISTED)}. Nobody was enrolled. Take them out, and use the form "
            "for any that really are other people."
        )


def _add_details(study: Records, participant: str, details: Details) -> None:
    body = json.dumps(vars(details))
    study.append("details", participant=participant, turn=study.next_turn("details"), body=body)


def read_value(field: Field, typed: str) -> Value:
    typed = " ".join(typed.replace("−", "-").split())
    if len(typed) > _LONGEST_VALUE:
        raise UserError(f"'{field.title}' may have at most {_LONGEST_VALUE} characters.")
    if field.kind == "text":
        return typed or None
    answers = {*map(str.casefold, field.choices), *(["none"] if field.choices else [])}
    if typed.casefold() in MISSING_NUMBER - answers:
        return None
    if field.kind == "choice":
        return _choice(f"'{field.title}'", typed, field.choices)
    if _THOUSANDS_OR_DECIMALS.fullmatch(typed):
        raise UserError(
            f"'{field.title}' is '{typed}', where the comma could mean two things. Write it with "
            "a decimal point, or with no comma."
        )
    if not _NUMBER.fullmatch(typed):
        raise UserError(f"'{field.title}' must be a number, and is '{typed[:40]}'.")
    number = float(typed.replace(",", "."))
    if field.lowest is not None and number < field.lowest:
        raise UserError(f"'{field.title}' is {typed}, and must be at least {field.lowest:g}.")
    if field.highest is not None and number > field.highest:
        raise UserError(f"'{field.title}' is {typed}, and must be at most {field.highest:g}.")
    return number


def as_typed(value: Value) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value or ""


def _choice(what: str, typed: str, choices: Sequence[str]) -> str:
    by_spelling = {" ".join(choice.split()).casefold(): choice for choice in choices}
    folded = " ".join(typed.split()).casefold()
    if choice := by_spelling.get(folded) or by_spelling.get(_SPELLINGS.get(folded, "")):
        return choice
    found = f"'{typed.strip()[:40]}'" if folded else "empty"
    raise UserError(f"{what} is {found}, and must be one of: {', '.join(choices)}.")


def _folded(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()
