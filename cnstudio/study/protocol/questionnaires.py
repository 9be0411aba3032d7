"""When a questionnaire is given, and how its answers are scored."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from cnstudio.study.protocol.definition import Protocol, Questionnaire, Score

Answers = Mapping[str, int]  # by column


class Occasion(NamedTuple):
    """A questionnaire at one place in a run."""

    name: str  # with which its columns start
    when: str  # before, after or trial
    questionnaire: Questionnaire

    @property
    def title(self) -> str:
        title = self.questionnaire.title or self.questionnaire.name
        return f"{title}, {self.when}" if self.questionnaire.when == "both" else title

    @property
    def is_once(self) -> bool:
        return self.when != "trial" and not self.questionnaire.every_visit

    def column(self, part: int | str) -> str:
        """Of an item by its number, or of a score by its name."""
        return f"{self.name}_{part}"

    def cutoff_column(self, score: Score) -> str:
        return f"{self.column(score.name)}_met"

    def is_at(self, visit: int, visits: int) -> bool:
        return not self.is_once or visit == (1 if self.when == "before" else visits)


def occasions(protocol: Protocol) -> list[Occasion]:
    return [
        Occasion(f"{each.name}_{when}" if each.when == "both" else each.name, when, each)
        for each in protocol.questionnaires
        for when in (("before", "after") if each.when == "both" else (each.when,))
    ]


def items_in(questionnaire: Questionnaire, score: Score) -> tuple[int, ...]:
    return score.items or tuple(range(1, len(questionnaire.items) + 1))


def item_values(occasion: Occasion, score: Score, answers: Answers) -> list[int]:
    """What each answered item adds to the score."""
    questionnaire, values = occasion.questionnaire, []
    ends = min(questionnaire.points) + max(questionnaire.points)
    for place, number in enumerate(items_in(questionnaire, score)):
        if (value := answers.get(occasion.column(number))) is None:
            continue
        if number in questionnaire.reversed:
            value = ends - value
        if score.method == "count":
            value = int(value >= score.thresholds[place % len(score.thresholds)])
        values.append(value)
    return values


def scores_of(occasion: Occasion, answers: Answers) -> dict[str, float]:
    """By column. A score with too many skipped items is left out."""
    found: dict[str, float] = {}
    for score in occasion.questionnaire.scores:
        values = item_values(occasion, score, answers)
        size = len(items_in(occasion.questionnaire, score))
        if not values or size - len(values) > score.most_skipped:
            continue
        value = fmean(values) if score.method == "mean" else sum(values) * size / len(values)
        found[occasion.column(score.name)] = value
        if score.cutoff is not None:
            found[occasion.cutoff_column(score)] = int(value >= score.cutoff)
    return found
