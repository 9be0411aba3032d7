"""Phrases that finish themselves for the language model, and that BERT takes for figures of speech.

The second test tells "white as a sheet" from "the front door", which finishes itself too.
Evidence is in log odds, and its weights were fitted on planted clichés.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.progress import Steps
from cnstudio.scoring.guard.style import STOCK, style_model
from cnstudio.scoring.measure import Measurer
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.usual_words import DETERMINERS, usual

# In nats. A gain is how much likelier its context makes a word than its frequency alone.
CONTENT_RARITY = 6.1
_LEAST_GAIN, _MOST_SURPRISAL = 4.3, 5.5  # of the last word
_RARITY_IN_A_PAIR = 7  # "her eyes" is no phrase
_FORESEEN, _CERTAIN = 2, 0.5
_MOST_WORDS = 8
_PREPOSITIONS = frozenset(
    ["like", "as", "in", "at", "on", "with", "without", "by", "for", "from", "through", "against"]
)
_WORTH_READING = -4.6  # which about 50 phrases in 1,000 words reach
_WEIGHT_OF_BERT, _LEAST_EVIDENCE = 6, -2.0


class Candidate(NamedTuple):
    run: slice
    phrase: str  # as BERT reads it
    evidence: float


def stock_phrases(
    measurer: Measurer, judged: Judged, possible: Sequence[Candidate]
) -> Steps[list[Note]]:
    tallies = yield from measurer.dsi_tallies([each.phrase for each in possible])
    runs: list[slice] = []
    for run, phrase, evidence in sorted(possible, key=lambda each: each.run.start):
        if evidence + _WEIGHT_OF_BERT * style_model(STOCK).of(tallies[phrase]) > _LEAST_EVIDENCE:
            joined = runs.pop() if runs and run.start < runs[-1].stop else run
            runs.append(slice(joined.start, _end(judged, max(joined.stop, run.stop))))
    message = "A reader can finish this phrase without reading it. What would you say in its place?"
    return [judged.note(Kind.STOCK_PHRASE, run, message) for run in runs]


def _end(judged: Judged, stop: int) -> int:
    """On through what is certain, as "to ear" is after "grinning from ear"."""
    words, end = judged.words, stop
    while (
        stop < len(words.typed) and not words.marks[stop - 1] and words.surprisal[stop] < _CERTAIN
    ):
        stop += 1
        end = stop if words.rarity[stop - 1] > CONTENT_RARITY else end
    return end


def candidates(judged: Judged) -> list[Candidate]:
    found = []
    for clause, run in _finishing_themselves(judged):
        whole = slice(with_lead(judged.words.typed, run.start, clause.start), run.stop)
        evidence = _evidence(judged, run, whole, ends_clause=run.stop == clause.stop)
        if evidence > _WORTH_READING:
            found.append(Candidate(whole, phrase_of(judged.words.typed[whole]), evidence))
    return found


def phrase_of(words: Sequence[str]) -> str:
    return " ".join(words).replace("'", "").lower()


def with_lead(words: Sequence[str], first: int, earliest: int) -> int:
    """Back over "in the" or "like a"."""
    for leading in (DETERMINERS - {"of", "that"}, _PREPOSITIONS):
        first -= first > earliest and words[first - 1].lower() in leading
    return first


def _finishing_themselves(judged: Judged) -> Iterator[tuple[slice, slice]]:
    """With its clause, each run from a word that was not foreseen to one that it gives away."""
    words = judged.words
    is_usual = np.array([word.lower() in usual().rates for word in words.typed])
    is_name = judged.choices.is_name & ~(words.opens_sentence & is_usual)
    is_content = words.is_word & ~is_name & (words.rarity > CONTENT_RARITY)
    # A word that the passage has had already is foreseen for that reason.
    closes = is_content & (judged.choices.counted > 0) & (words.surprisal < _MOST_SURPRISAL)
    closes &= words.rarity - words.surprisal > _LEAST_GAIN
    opens = is_content & (words.surprisal >= _FORESEEN)
    for clause in judged.clauses():
        taken = clause.stop
        for last in reversed(range(clause.start + 1, clause.stop)):
            if last <= taken and closes[last]:
                first = last - 1
                while first > max(clause.start, last + 1 - _MOST_WORDS) and not opens[first]:
                    first -= 1
                # "ran cold" was itself given away by "blood".
                first -= first > clause.start and closes[first] and is_content[first - 1]
                is_phrase = last - first > 1 or words.rarity[first] > _RARITY_IN_A_PAIR
                if is_phrase and not is_name[first : last + 1].any():
                    taken = first
                    yield clause, slice(int(first), last + 1)


def _evidence(judged: Judged, run: slice, whole: slice, *, ends_clause: bool) -> float:
    surprisal, rarity = judged.words.surprisal[run], judged.words.rarity[run]
    is_simile = any(word.lower() in ("like", "as") for word in judged.words.typed[whole])
    return float(
        -8.4
        - 0.2 * np.clip(rarity[0] - surprisal[0], -4, 6)  # the story did not call for it,
        - 0.8 * math.log(surprisal[-1] + 0.03)  # and yet its end is nearly certain
        + 0.5 * min(rarity[-1], 12)
        + 1.9 * is_simile
        + 0.8 * ends_clause
        - 0.6 * (len(surprisal) == 2)  # as the name of a thing often is
    )
