"""Whether a protocol can be run, and its data exported."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from cnstudio.errors import UserError
from cnstudio.study.protocol.codebook import RESERVED_NAMES
from cnstudio.study.protocol.definition import (
    CUE,
    CUE_LETTERS,
    OUTCOMES,
    Field,
    Protocol,
    topic_name,
)

LONGEST_SECONDS = 4 * 3600
LOUDEST = 85  # decibels; more can harm hearing
MOST_POINTS = 11
MOST_TRIALS = 40
MOST_TOPICS = 100
_VARIABLE = re.compile(r"[a-z][a-z0-9_]{0,23}")
_IDENTIFYING = re.compile(
    r"(?:(?:first|last|full|given|family|sur|fore|participant|patient)_?)?name|initials|e_?mail"
    r"|address|phone|telephone|dob|date_of_birth|birth_?date"
)


def check_protocol(protocol: Protocol) -> None:
    if problem := next(_problems(protocol), None):
        raise UserError(problem)


def _problems(protocol: Protocol) -> Iterator[str]:
    yield from _names("group", protocol.groups)
    yield from _names("condition", [condition.name for condition in protocol.conditions])
    yield from _names("topic", list(map(topic_name, protocol.topics)))
    yield from _within("The size of a group", protocol.group_size, 1, 10_000)
    yield from _within("The number of trials in a run", protocol.trials, 1, MOST_TRIALS)
    yield from _within("The number of topics", len(protocol.topics), 1, MOST_TOPICS)
    if len(protocol.topics) < protocol.trials:
        yield (
            f"A run has {protocol.trials} trials and nobody gets a topic twice, so it needs "
            f"{protocol.trials} topics. There are {len(protocol.topics)}."
        )
    if any("," in cue for topic in protocol.topics for cue in topic):
        yield "A topic's cue cannot have a comma in it, as commas separate the cues."
    if not protocol.consent.strip():
        yield "The consent text is empty."
    if protocol.primary_outcome not in OUTCOMES:
        yield f"The primary outcome must be one of {', '.join(OUTCOMES)}."
    yield from _within("The practice's time limit", protocol.practice_seconds, 0, LONGEST_SECONDS)
    yield from _within("A break's length", protocol.break_seconds, 0, LONGEST_SECONDS)
    yield from _conditions(protocol)
    for question in protocol.questions:
        if not question.text.strip():
            yield f"The question '{question.name}' has no text."
        yield from _within(f"The scale of '{question.name}'", question.points, 2, MOST_POINTS)
    questions = [question.name for question in protocol.questions]
    yield from _variables([*(field.name for field in protocol.fields), *questions])
    for field in protocol.fields:
        yield from _field(field)


def _conditions(protocol: Protocol) -> Iterator[str]:
    for condition in protocol.conditions:
        name = f"'{condition.name}'"
        if not condition.prompt.strip():
            yield f"The condition {name} has no prompt."
        yield from _within(f"The time limit of {name}", condition.seconds, 0, LONGEST_SECONDS)
        yield from _within(f"The sound level of {name}", condition.decibels, 0, LOUDEST)
        for letter in map(str.upper, CUE.findall(condition.prompt)):
            if letter not in [*CUE_LETTERS]:
                yield f"The prompt of {name} has {{{letter}}}. Write {{A}} to {{E}} for the cues."
            for topic in protocol.topics:
                if not "".join(topic[CUE_LETTERS.index(letter) :][:1]).strip():
                    yield (
                        f"The prompt of {name} has {{{letter}}}, and the topic "
                        f"'{topic_name(topic)}' has no such cue."
                    )


def _field(field: Field) -> Iterator[str]:
    if _IDENTIFYING.fullmatch(field.name):
        yield f"The field '{field.name}' would identify people. Keep that outside the study."
    if field.kind == "choice":
        yield from _names(f"choice for '{field.name}'", field.choices)
    if field.lowest is not None and field.highest is not None and field.lowest > field.highest:
        yield f"The lowest value of '{field.name}' is above its highest."


def _variables(names: list[str]) -> Iterator[str]:
    for name in names:
        if not _VARIABLE.fullmatch(name) or name.endswith("_"):
            yield (
                f"'{name}' cannot name a column of the export. Use up to 24 small letters, digits "
                "and underscores, starting with a letter, as in verbal_iq."
            )
        if name in RESERVED_NAMES:
            yield f"The export has a use of its own for the name '{name}'. Choose another."
    yield from _repeats("field or question", names)


def _names(noun: str, names: tuple[str, ...] | list[str]) -> Iterator[str]:
    if not names:
        yield f"There must be at least one {noun}."
    if not all(name.strip() for name in names):
        yield f"A {noun} has no name."
    yield from _repeats(noun, names)


def _repeats(noun: str, names: Iterable[str]) -> Iterator[str]:
    for name, count in Counter(name.strip().casefold() for name in names).items():
        if count > 1:
            yield f"More than one {noun} is called '{name}'."


def _within(what: str, value: int, lowest: int, highest: int) -> Iterator[str]:
    if not lowest <= value <= highest:
        yield f"{what} must be from {lowest} to {highest:,}, not {value:,}."
