"""What judges are asked."""

import re
from typing import NamedTuple

USUAL_POINTS = 7
POINTS = range(2, 10)  # each is one key
USUAL = {
    "creativity": "How creative is the text overall, by your own sense of the word?",
    "novelty": "How new or unexpected are its ideas?",
    "coherence": "How well does it hang together and make sense?",
}
# The four of the Torrance Tests, in our own words for prose, as the CN paper proposes.
TORRANCE = {
    "fluency": "How many ideas does it hold?",
    "flexibility": "How many different kinds of idea does it draw on?",
    "originality": "How rare would its ideas be in other texts on this task?",
    "elaboration": "How far are its ideas worked out in detail?",
}
QUESTIONS = USUAL | TORRANCE
_HEADING = re.compile(rf"({'|'.join(QUESTIONS)}) ?\(1 ?[-–] ?([2-9])\)")


class Scale(NamedTuple):
    name: str
    points: int = USUAL_POINTS

    @property
    def key(self) -> str:
        """As stored. Ratings out of 5 and out of 7 are never mixed."""
        return self.name if self.points == USUAL_POINTS else f"{self.name}_of_{self.points}"

    @property
    def heading(self) -> str:
        return f"{self.name} (1-{self.points})"

    @property
    def question(self) -> str:
        return QUESTIONS[self.name]


class Assignment(NamedTuple):
    judge: str
    scales: list[Scale]
    how_many: int | None = None  # of the texts that they have yet to rate; None gives all


def scales_for(points: int = USUAL_POINTS, *, torrance: bool = False) -> list[Scale]:
    return [Scale(name, points) for name in (QUESTIONS if torrance else USUAL)]


def scale_headed(folded_heading: str) -> Scale | None:
    match = _HEADING.fullmatch(folded_heading)
    return Scale(match[1], int(match[2])) if match else None
