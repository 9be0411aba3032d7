"""Phrases that finish themselves for the language model, and that BERT takes for clichés."""

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.scoring.guard.style import style_model
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.stock_evidence import (
    EVIDENCE,
    MOST_WORDS,
    content_words,
    for_each_word,
    signs,
)
from cnstudio.write.notes.usual_words import DETERMINERS, JOINING

_LEAST_EVIDENCE = -0.4  # in log odds
_LEAST_FIGURE = -0.05  # for a word to be taken into the phrase
_CERTAIN = 0.5  # a surprisal, in nats
_PREPOSITIONS = frozenset(
    ["like", "as", "in", "at", "on", "with", "without", "by", "for", "from", "through", "against"]
)
_WHY = "A reader may have met this phrase many times. What would you say in its place?"


def stock_phrases(measurer: Measurer, judged: Judged) -> Steps[list[Note]]:
    by_sentence = yield from measurer.stock_by_word(dsi_sentences(judged.text))
    if not by_sentence:
        return []
    figure = for_each_word(judged, by_sentence)
    return [judged.note(Kind.STOCK_PHRASE, run, _WHY) for run in stock_runs(judged, figure)]


def stock_runs(judged: Judged, figure: Floats) -> list[slice]:
    evidence = style_model(EVIDENCE).of_each(np.column_stack(signs(judged, figure)))
    is_content = content_words(judged)
    closes = is_content & (evidence > _LEAST_EVIDENCE)
    runs: list[slice] = []
    for clause in judged.clauses():
        for last in filter(closes.__getitem__, range(clause.start + 1, clause.stop)):
            start = _start(judged, figure, clause, last)
            while runs and start <= runs[-1].stop > clause.start:
                start = min(start, runs.pop().start)
            stop = last + 1
            # On through what is certain, as "to ear" is after "grinning from ear".
            for place in range(stop, clause.stop):
                if judged.words.surprisal[place] > _CERTAIN:
                    break
                stop = place + 1 if is_content[place] else stop
            runs.append(slice(start, stop))
    return runs


def _start(judged: Judged, figure: Floats, clause: slice, last: int) -> int:
    """As far back as BERT finds a figure of speech, and then over "in the" or "like a"."""
    earliest = max(clause.start, last - MOST_WORDS)
    first = last - 1 - int(np.cumsum(figure[earliest:last][::-1] - _LEAST_FIGURE).argmax())
    first += first < last - 1 and judged.words.typed[first].lower() in JOINING
    for leading in (DETERMINERS - {"of", "that"}, _PREPOSITIONS):
        first -= first > clause.start and judged.words.typed[first - 1].lower() in leading
    return first
