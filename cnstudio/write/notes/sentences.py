"""A passage's sentences with the BERT vectors that DSI has taken already."""

from typing import NamedTuple

from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.scoring.guard.style import style_model
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import placed_dsi_sentences


class Sentence(NamedTuple):
    start: int
    end: int
    words: int
    tally: Floats

    def style(self, name: str) -> float:
        return style_model(name).of(self.tally)


def read_sentences(measurer: Measurer, text: str) -> Steps[list[Sentence]]:
    placed = placed_dsi_sentences(text)
    tallies = yield from measurer.dsi_tallies([sentence for _, sentence in placed])
    return [
        Sentence(*span, len(sentence.split()), tallies[sentence])
        for span, sentence in placed
        if sentence in tallies
    ]
