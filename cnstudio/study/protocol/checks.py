"""Whether a protocol can be run, and its data exported."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import structs

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import FLAGS
from cnstudio.study.protocol.codebook import of_an_occasion, reserved_names
from cnstudio.study.protocol.definition import (
    CUE,
    CUE_LETTERS,
    OUTCOMES,
    Field,
    Protocol,
    Questionnaire,
    topic_name,
)
from cnstudio.study.protocol.questionnaires import items_in, occasions
from cnstudio.study.protocol.wording import PLACEHOLDER, Wording

LONGEST_SECONDS = 4 * 3600
LOUDEST = 85  # decibels; more can harm hearing
MOST_POINTS = 11
MOST_TRIALS = 40
MOST_TOPICS = 100
MOST_ITEMS = 200
MOST_DAYS = 365
PAUSE_THRESHOLDS = range(30, 60_001)  # milliseconds
ADULT_AGES = range(12, 26)
_VARIABLE = re.compile(r"[a-z][a-z0-9_]{0,23}")
_IDENTIFYING = re.compile(
    r"(?:(?:first|last|full|given|family|sur|fore|participant|patient)_?)?name|initials|e_?mail"
    r"|address|phone|telephone|dob|date_of_birth|birth_?date"
)


def check_protocol(protocol: Protocol) -> None:
    _refuse(_problems(protocol))


def check_pause_threshold(milliseconds: int) -> None:
    _refuse(_pause_threshold(milliseconds))


def _refuse(problems: Iterator[str]) -> None:
    if problem := next(problems, None):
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
    yield from _visits_and_arms(protocol)
    for questionnaire in protocol.questionnaires:
        yield from _questionnaire(questionnaire)
    yield from _variables(protocol)
    for field in protocol.fields:
        yield from _field(field)
    if bool(protocol.parent_consent.strip()) != bool(protocol.assent.strip()):
        yield "A child needs both a parent's consent and their own assent. Write both, or neither."
    yield from _within("The age of an adult", protocol.adult_age, ADULT_AGES[0], ADULT_AGES[-1])
    if unknown := set(protocol.exclude_flagged) - set(FLAGS):
        yield f"There is no flag '{min(unknown)}'. The flags are {', '.join(FLAGS)}."
    yield from _pause_threshold(protocol.pause_milliseconds)
    yield from _wording(protocol.wording)


def _pause_threshold(milliseconds: int) -> Iterator[str]:
    what = "The pause threshold, in milliseconds,"
    return _within(what, milliseconds, PAUSE_THRESHOLDS[0], PAUSE_THRESHOLDS[-1])


def _visits_and_arms(protocol: Protocol) -> Iterator[str]:
    for noun, names in (("visit", protocol.visits), ("arm", protocol.arms)):
        if len(names) == 1:
            yield f"Name two {noun}s or more, or none."
        if names:
            yield from _names(noun, names)
    if protocol.conditions_between and len(protocol.conditions) < 2:
        yield "Conditions can only be between participants if there are two or more."
    yield from _within(
        "The number of days between visits", protocol.days_between_visits, 0, MOST_DAYS
    )


def _questionnaire(questionnaire: Questionnaire) -> Iterator[str]:
    name, count = f"'{questionnaire.name}'", len(questionnaire.items)
    yield from _within(f"The number of items of {name}", count, 1, MOST_ITEMS)
    yield from _within(f"The number of points of {name}", len(questionnaire.labels), 2, MOST_POINTS)
    if not all(map(str.strip, (*questionnaire.items, *questionnaire.labels))):
        yield f"An item or a point of {name} has no text."
    for numbers in (questionnaire.reversed, *(score.items for score in questionnaire.scores)):
        for number in numbers:
            if not 1 <= number <= count:
                yield f"The questionnaire {name} has no item {number}. It has {count}."
            if numbers.count(number) > 1:
                yield f"The questionnaire {name} has item {number} twice in one list."
    for score in questionnaire.scores:
        what, size = f"'{score.name}' of {name}", len(items_in(questionnaire, score))
        yield from _within(f"The items that {what} may skip", score.most_skipped, 0, size - 1)
        if score.method == "count" and len(score.thresholds) not in (1, size):
            yield f"The score {what} needs one threshold, or one for each of its {size} items."
        if score.method != "count" and score.thresholds:
            yield f"The score {what} has thresholds, which only a count uses."
        lowest, highest = min(questionnaire.points), max(questionnaire.points)
        for threshold in score.thresholds:
            yield from _within(f"A threshold in {what}", threshold, lowest, highest)
        if score.cutoff is not None and not math.isfinite(score.cutoff):
            yield f"The cut-off of {what} is not a number."


def _wording(wording: Wording) -> Iterator[str]:
    for name, usual in structs.asdict(Wording()).items():
        words: str = getattr(wording, name)
        if not words.strip():
            yield f"The wording for '{usual}' is empty."
        if set(PLACEHOLDER.findall(words)) != (needed := set(PLACEHOLDER.findall(usual))):
            having = " and ".join(sorted(needed)) or "nothing"
            yield f"The wording for '{usual}' must have {having} in braces."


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
        yield f"The detail '{field.name}' would identify people. Keep it outside the study."
    if field.kind == "choice":
        yield from _names(f"choice for '{field.name}'", field.choices)
    if field.lowest is not None and field.highest is not None and field.lowest > field.highest:
        yield f"The lowest value of '{field.name}' is above its highest."


def _variables(protocol: Protocol) -> Iterator[str]:
    columns = [each.name for each in protocol.fields] + [each.name for each in protocol.questions]
    scores = [score.name for each in protocol.questionnaires for score in each.scores]
    for name in (*columns, *(each.name for each in protocol.questionnaires), *scores):
        if not _VARIABLE.fullmatch(name) or name.endswith("_"):
            yield (
                f"'{name}' cannot name a column of the export. Use up to 24 small letters, digits "
                "and underscores, starting with a letter, as in verbal_iq."
            )
    yield from _repeats("questionnaire", [each.name for each in protocol.questionnaires])
    columns += [each.name for given in occasions(protocol) for each in of_an_occasion(given)]
    for name in sorted(reserved_names(protocol).intersection(columns)):
        yield f"The export already uses the name '{name}' for a column. Choose another."
    yield from _repeats("field or question", columns)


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
