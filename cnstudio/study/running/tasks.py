"""What a participant is asked to write, in order: the baseline, the practice and the trials."""

from dataclasses import dataclass
from enum import StrEnum

from cnstudio.study.protocol.definition import topic_name
from cnstudio.study.protocol.wording import filled
from cnstudio.study.running.roster import Participant

PRACTICE = -1  # the trials count from 1, on through all visits


class Ended(StrEnum):
    """Their order is that of their codes in SPSS."""

    FINISHED = "finished"
    DEADLINE = "deadline"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Task:
    number: int
    visit: int
    title: str  # for the participant, so it never names the condition
    introduction: str
    prompt: str
    seconds: int = 0
    shows_clock: bool = True
    sound: str = ""
    condition: str = ""
    topic: str = ""


def baseline_number(visit: int) -> int:
    return -2 * visit


def tasks_of(who: Participant) -> list[Task]:
    """Of all their visits. Each has a baseline, as medication can change the speed of typing."""
    if not who.allocation:
        return []
    protocol, tasks = who.allocation.protocol, []
    words, size = protocol.wording, protocol.trials_per_visit
    for visit in range(1, protocol.visit_count + 1):
        extra = who.visits.get(visit, who.arrangements).extra_time
        if protocol.baseline_text.strip():
            texts = words.baseline_title, words.baseline_introduction, protocol.baseline_text
            tasks.append(Task(baseline_number(visit), visit, *texts))
        if (prompt := protocol.practice_prompt.strip()) and visit == 1:
            texts = words.practice_title, words.practice_introduction, prompt
            tasks.append(Task(PRACTICE, visit, *texts, _extended(protocol.practice_seconds, extra)))
        for place, planned in enumerate(who.allocation.plan[(visit - 1) * size :][:size], 1):
            condition = protocol.conditions[planned.condition]
            tasks.append(
                Task(
                    (visit - 1) * size + place,
                    visit,
                    filled(words.trial_title, number=place, total=size),
                    condition.introduction,
                    protocol.prompt(*planned),
                    _extended(condition.seconds, extra),
                    condition.shows_clock,
                    condition.sound,
                    condition.name,
                    topic_name(protocol.topics[planned.topic]),
                )
            )
    return tasks


def _extended(seconds: int, percent: int) -> int:
    return -(-seconds * (100 + percent) // 100)
