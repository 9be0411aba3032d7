"""Phrases that finish themselves for the language model, and that it and BERT take for clichés."""

import re
from collections.abc import Iterator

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
    EVIDENCE_WITHOUT_STATES,
    MOST_WORDS,
    after_each_word,
    for_each_word,
    signs,
)
from cnstudio.write.notes.usual_words import DETERMINERS, JOINING

_LEAST_EVIDENCE, _EVIDENCE_TO_GO_ON = -0.25, -1.5  # in log odds
_LEAST_FIGURE = -0.05  # for a word to be taken into the phrase
_CERTAIN = 0.5  # a surprisal, in nats
_NEAR = 3  # words
_PREPOSITIONS = frozenset(
    ["like", "as", "in", "at", "on", "with", "without", "by", "for", "from", "through", "against"]
)
_BEFORE_A_PHRASE = frozenset([*JOINING, "is", "was", "were"])
_INSIDE_A_PHRASE = frozenset(["me", "him", "us", "them", "of"])  # "caught him off guard"
_JOINT = re.compile(
    r"(but|when|while|because|until) .*|(and|as) (i|he|she|it|we|they|you|there|my|his|her|their)"
)
_WHY = "A reader may have met this phrase many times. What would you say in its place?"


def stock_phrases(measurer: Measurer, judged: Judged) -> Steps[list[Note]]:
    by_sentence = yield from measurer.stock_by_word(dsi_sentences(judged.text))
    if not by_sentence:
        return []
    passage = measurer.passage(judged.text)
    by_token = yield from measurer.stock_by_token(passage)
    figure, ending = after_each_word(judged, passage.tokens, by_token).T
    figure = figure + for_each_word(judged, by_sentence)
    model = EVIDENCE if measurer.models.has_default_language else EVIDENCE_WITHOUT_STATES
    evidence = style_model(model).of_each(np.column_stack(signs(judged, figure, ending)))
    runs = stock_runs(judged, figure, evidence)
    return [judged.note(Kind.STOCK_PHRASE, run, _WHY) for run in runs]


def stock_runs(judged: Judged, figure: Floats, evidence: Floats) -> list[slice]:
    is_content = judged.is_content
    closes = is_content & (evidence > _LEAST_EVIDENCE)
    goes_on = (evidence > _EVIDENCE_TO_GO_ON) | (judged.words.surprisal < _CERTAIN)
    found = []
    for statement in _statements(judged):
        runs: list[slice] = []
        for last in range(statement.start + 1, statement.stop):
            if closes[last]:
                start = _start(judged, figure, slice(statement.start, last))
                while runs and start <= runs[-1].stop:
                    start = min(start, runs.pop().start)
                runs.append(slice(start, last + 1))
            elif is_content[last] and goes_on[last] and runs and last - runs[-1].stop < _NEAR:
                runs[-1] = slice(runs[-1].start, last + 1)  # "heavy" to "heavy as lead"
        if runs:
            rest = is_content[runs[-1].stop : statement.stop]
            if len(rest) < _NEAR and not rest.any():  # "lit" to "lit up"
                runs[-1] = slice(runs[-1].start, statement.stop)
        found += runs
    return found


def _statements(judged: Judged) -> Iterator[slice]:
    """The clauses, cut again at the words that join two statements without a comma."""
    typed = [word.lower() for word in judged.words.typed]
    for clause in judged.clauses():
        start = clause.start
        for place in range(start + 1, clause.stop - 1):
            if _JOINT.fullmatch(f"{typed[place]} {typed[place + 1]}"):
                yield slice(start, place)
                start = place + 1
        yield slice(start, clause.stop)


def _start(judged: Judged, figure: Floats, before: slice) -> int:
    """As far back as the words are like a cliché, and over "in the" or "like a"."""
    typed, is_content, last = judged.words.typed, judged.is_content, before.stop
    earliest = max(before.start, last - MOST_WORDS)
    first: int = last - 1 - int(np.cumsum(figure[earliest:last][::-1] - _LEAST_FIGURE).argmax())
    first += first < last - 1 and typed[first].lower() in _BEFORE_A_PHRASE
    if first == last - 1:  # "with honey" is no phrase without "heavy"
        first = next((n for n in range(first, earliest - 1, -1)[:_NEAR] if is_content[n]), first)
    for leading in (DETERMINERS - {"of", "that"}, _PREPOSITIONS):
        first -= first > before.start and typed[first - 1].lower() in leading
    first -= first > before.start and typed[first].lower() in _INSIDE_A_PHRASE
    return first
