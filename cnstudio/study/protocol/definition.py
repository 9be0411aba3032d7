"""What a study asks of its participants, and what is recorded about them."""

import re
from typing import Literal

from msgspec import Struct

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


class Field(Part, frozen=True):
    name: str
    label: str = ""
    kind: FieldKind = "text"
    choices: tuple[str, ...] = ()
    lowest: float | None = None
    highest: float | None = None

    @property
    def title(self) -> str:
        return self.label or self.name


class Protocol(Part, frozen=True, kw_only=True):
    format: int = 1
    groups: tuple[str, ...]
    group_size: int = 30
    conditions: tuple[Condition, ...]
    trials_per_condition: int = 1
    topics: tuple[tuple[str, ...], ...]
    consent: str
    instructions: str = ""
    debrief: str = ""
    baseline_text: str = ""  # to copy; empty for no typing baseline
    practice_prompt: str = ""  # empty for no practice
    practice_seconds: int = 0
    break_seconds: int = 0  # between trials; 0 for no break
    break_text: str = ""
    questions: tuple[Question, ...] = ()
    fields: tuple[Field, ...] = ()
    primary_outcome: str = "guarded_cn"
    corpus: str = "fiction"  # for a file that names none; a template gets the default corpus

    @property
    def trials(self) -> int:
        return len(self.conditions) * self.trials_per_condition

    def prompt(self, condition: int, topic: int) -> str:
        cues = dict(zip(CUE_LETTERS, self.topics[topic], strict=False))
        return CUE.sub(lambda found: cues[found[1].upper()], self.conditions[condition].prompt)


def topic_name(cues: tuple[str, ...]) -> str:
    return ", ".join(cues)
