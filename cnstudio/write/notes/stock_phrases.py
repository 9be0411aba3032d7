"""Phrases that finish themselves for the language model, and that BERT takes for clichés."""

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.scoring.guard.nonsense import Flags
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

_LEAST_EVIDENCE, _EVIDENCE_TO_GO_ON = -0.55, -1.5  # in log odds
_LEAST_FIGURE = -0.05  # for a word to be taken into the phrase
_CERTAIN = 0.5  # a surprisal, in nats
_NEAR = 3  # words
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
    found, is_content = signs(judged, figure), content_words(judged)
    evidence = style_model(EVIDENCE).of_each(np.column_stack(found))
    # However well "opened the door" finishes itself, BERT must lean towards a cliché.
    closes = is_content & (evidence > _LEAST_EVIDENCE) & (found.figure_nearby > 0)
    goes_on = (evidence > _EVIDENCE_TO_GO_ON) | (judged.words.surprisal < _CERTAIN)
    runs: list[slice] = []
    for clause in judged.clauses():
        for last in range(clause.start + 1, clause.stop):
            follows = runs and clause.start < runs[-1].stop and last - runs[-1].stop < _NEAR
            if closes[last]:
                start = _start(judged, figure, is_content, slice(clause.start, last))
                while runs and start <= runs[-1].stop > clause.start:
                    start = min(start, runs.pop().start)
                runs.append(slice(start, last + 1))
            elif is_content[last] and follows and goes_on[last]:  # "heavy" to "heavy as lead"
                runs[-1] = slice(runs[-1].start, last + 1)
    return runs


def _start(judged: Judged, figure: Floats, is_content: Flags, before: slice) -> int:
    """As far back in the clause as BERT finds a figure of speech, and over "in the" or "like a"."""
    typed, last = judged.words.typed, before.stop
    earliest = max(before.start, last - MOST_WORDS)
    first: int = last - 1 - int(np.cumsum(figure[earliest:last][::-1] - _LEAST_FIGURE).argmax())
    first += first < last - 1 and typed[first].lower() in JOINING
    if first == last - 1:  # "with honey" is no phrase without "heavy"
        first = next((n for n in range(first, earliest - 1, -1)[:_NEAR] if is_content[n]), first)
    for leading in (DETERMINERS - {"of", "that"}, _PREPOSITIONS):
        first -= first > before.start and typed[first - 1].lower() in leading
    return first
