"""What a participant is asked to write, in order: the baseline, the practice and the trials."""

from dataclasses import dataclass
from enum import StrEnum

from cnstudio.study.protocol.definition import topic_name
from cnstudio.study.running.roster import Allocation

BASELINE, PRACTICE = -2, -1  # the trials count from 1

_ABOUT_THE_BASELINE = (
    "First, a short typing exercise. You will see a few words. "
    "Copy them at your usual speed, and correct mistakes as you usually would."
)
_ABOUT_THE_PRACTICE = "Next is a practice, to get used to the screen. It does not count."


class Ended(StrEnum):
    FINISHED = "finished"
    DEADLINE = "deadline"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Task:
    number: int
    title: str  # for the participant, so it never names the condition
    introduction: str
    prompt: str
    seconds: int = 0
    shows_clock: bool = True
    sound: str = ""
    condition: str = ""
    topic: str = ""


def tasks_of(allocation: Allocation) -> list[Task]:
    protocol, tasks = allocation.protocol, []
    if protocol.baseline_text.strip():
        tasks.append(Task(BASELINE, "Copy this", _ABOUT_THE_BASELINE, protocol.baseline_text))
    if prompt := protocol.practice_prompt.strip():
        tasks.append(
            Task(PRACTICE, "Practice", _ABOUT_THE_PRACTICE, prompt, protocol.practice_seconds)
        )
    for number, planned in enumerate(allocation.plan, 1):
        condition = protocol.conditions[planned.condition]
        tasks.append(
            Task(
                number,
                f"Part {number} of {len(allocation.plan)}",
                condition.introduction,
                protocol.prompt(*planned),
                condition.seconds,
                condition.shows_clock,
                condition.sound,
                condition.name,
                topic_name(protocol.topics[planned.topic]),
            )
        )
    return tasks
