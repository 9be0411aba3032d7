"""The pages of a visit, and the items on those that ask something."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from cnstudio.study.protocol.codebook import SOUND_HEARD
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.protocol.questionnaires import Occasion, occasions
from cnstudio.study.running.tasks import Task


class Page(StrEnum):
    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    BREAK = "break"
    READY = "ready"
    WRITING = "writing"
    QUESTIONS = "questions"
    END = "end"


@dataclass(frozen=True)
class Item:
    name: str
    text: str
    points: dict[int, str]
    ends: tuple[str, str] | None = None  # what the first and the last mean, if they are numbers


@dataclass(frozen=True)
class Step:
    page: Page
    task: Task | None = None
    occasion: Occasion | None = None  # a questionnaire, in place of a trial's own questions
    items: tuple[Item, ...] = ()

    @property
    def trial(self) -> int:
        return self.task.number if self.task else 0

    @property
    def name(self) -> str:
        return self.occasion.name if self.occasion else ""


def steps_of(protocol: Protocol, visit: int, tasks: list[Task]) -> Iterator[Step]:
    """All that come after the consent."""
    given = [each for each in occasions(protocol) if each.is_at(visit, protocol.visit_count)]

    def questionnaires(when: str, task: Task | None = None) -> list[Step]:
        return [
            Step(Page.QUESTIONS, task, each, _items(each)) for each in given if each.when == when
        ]

    if protocol.instructions:
        yield Step(Page.INSTRUCTIONS)
    yield from questionnaires("before")
    trials = [task for task in tasks if task.number > 0]
    for task in tasks:
        if task in trials[1:] and protocol.break_seconds:
            yield Step(Page.BREAK, task)
        yield from (Step(Page.READY, task), Step(Page.WRITING, task))
        if task in trials:
            if items := _questions(protocol, task):
                yield Step(Page.QUESTIONS, task, items=items)
            yield from questionnaires("trial", task)
    yield from questionnaires("after")
    yield Step(Page.END)


def _questions(protocol: Protocol, task: Task) -> tuple[Item, ...]:
    """Only the participant knows if a speaker was switched off, or a headphone came out."""
    words = protocol.wording
    heard = Item(SOUND_HEARD.name, words.sound_question, {1: words.yes, 0: words.no})
    asked = (
        Item(
            each.name,
            each.text,
            {point: str(point) for point in range(1, each.points + 1)},
            (each.lowest, each.highest),
        )
        for each in protocol.questions
    )
    return (*asked, *([heard] if task.sound else []))


def _items(occasion: Occasion) -> tuple[Item, ...]:
    questionnaire = occasion.questionnaire
    return tuple(
        Item(occasion.column(number), text, questionnaire.points)
        for number, text in enumerate(questionnaire.items, 1)
    )
