"""What a study asks of its participants, and what is recorded about them."""

import re
from typing import Literal

from msgspec import Struct, structs

from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.wording import Wording

FORMAT = 2
OUTCOMES = ("guarded_cn", "cn", "surprise", "coherence", "dsi")
CUE_LETTERS = "ABCDE"
CUE = re.compile(r"\{\s*(\w+)\s*\}")

FieldKind = Literal["number", "choice", "text"]


class Part(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Condition(Part, frozen=True):
    name: str
    introduction: str = ""  # read before the clock starts
    prompt: str = ""  # with {A}, {B} and so on for the cues of the topic
    seconds: int = 0  # 0 is untimed
    shows_clock: bool = True
    sound: str = ""  # see `sounds`
    decibels: int = 0  # what the sound check aims at; 0 is no aim


class Question(Part, frozen=True):
    name: str
    text: str = ""
    lowest: str = "Not at all"
    highest: str = "Very"
    points: int = 7


class Score(Part, frozen=True):
    """A questionnaire's total, or one of its subscales."""

    name: str
    items: tuple[int, ...] = ()  # their numbers, from 1; none means all
    method: Literal["sum", "mean", "count"] = "sum"
    thresholds: tuple[int, ...] = ()  # from which an item is counted: one for all, or one each
    most_skipped: int = 0  # with more there is no score; with fewer it is prorated
    cutoff: float | None = None  # met by a score that is at least this


class Questionnaire(Part, frozen=True):
    name: str
    title: str = ""
    introduction: str = ""
    when: Literal["before", "after", "both", "trial"] = "before"
    every_visit: bool = True  # or else only before the first, and after the last
    labels: tuple[str, ...] = ()  # one for each point
    first_value: int = 1  # what the first point is worth; each later one is worth one more
    items: tuple[str, ...] = ()
    reversed: tuple[int, ...] = ()
    scores: tuple[Score, ...] = (Score("total"),)

    @property
    def points(self) -> dict[int, str]:
        return dict(enumerate(self.labels, self.first_value))


class Field(Part, frozen=True):
    name: str
    label: str = ""
    kind: FieldKind = "text"
    choices: tuple[str, ...] = ()
    lowest: float | None = None
    highest: float | None = None
    asked: Literal["enrolment", "visit", "visit_by_anyone"] = "enrolment"  # anyone: assistants too
    is_unique: bool = False  # two people with one value are probably one person

    @property
    def title(self) -> str:
        return self.label or self.name


class Protocol(Part, frozen=True, kw_only=True):
    format: int = FORMAT
    groups: tuple[str, ...]
    group_size: int = 30
    conditions: tuple[Condition, ...]
    trials_per_condition: int = 1
    conditions_between: bool = False  # each participant does one of them, and not all
    arms: tuple[str, ...] = ()  # drawn for each participant, and never on their screen
    visits: tuple[str, ...] = ()  # named for what differs between them; none means one visit
    visit_order: Literal["counterbalanced", "fixed"] = "counterbalanced"
    days_between_visits: int = 0  # at least
    topics: tuple[tuple[str, ...], ...]
    consent: str
    parent_consent: str = ""  # with the assent, in place of the consent, for a child
    assent: str = ""
    adult_age: int = 18
    instructions: str = ""
    debrief: str = ""
    baseline_text: str = ""  # to copy; empty for no typing baseline
    practice_prompt: str = ""  # empty for no practice
    practice_seconds: int = 0
    break_seconds: int = 0  # between trials; 0 for no break
    break_text: str = ""
    questions: tuple[Question, ...] = ()
    questionnaires: tuple[Questionnaire, ...] = ()
    fields: tuple[Field, ...] = ()
    exclude_flagged: tuple[str, ...] = (Kind.AUDIO_FAILED.value,)
    pause_milliseconds: int = 2000  # the usual threshold in writing research
    primary_outcome: str = "guarded_cn"
    corpus: str = "fiction"  # for a file that names none; a template gets the default corpus
    right_to_left: bool = False
    wording: Wording = Wording()

    def __post_init__(self) -> None:
        structs.force_setattr(self, "format", FORMAT)  # an older one has had its gaps filled

    @property
    def visit_count(self) -> int:
        return len(self.visits) or 1

    @property
    def trials_per_visit(self) -> int:
        return (1 if self.conditions_between else len(self.conditions)) * self.trials_per_condition

    @property
    def trials(self) -> int:
        return self.visit_count * self.trials_per_visit

    @property
    def enrolment_fields(self) -> list[Field]:
        return [each for each in self.fields if each.asked == "enrolment"]

    @property
    def visit_fields(self) -> list[Field]:
        return [each for each in self.fields if each.asked != "enrolment"]

    def prompt(self, condition: int, topic: int) -> str:
        cues = dict(zip(CUE_LETTERS, self.topics[topic], strict=False))
        return CUE.sub(lambda found: cues[found[1].upper()], self.conditions[condition].prompt)


def topic_name(cues: tuple[str, ...]) -> str:
    return ", ".join(cues)
