"""Sentences, or their last clauses, that are like those which editors changed.

A linear model on the sentence's BERT vector gives its wear: the share of it that an editor would
change, above the usual. A clause's form and place add to that, by weights from the same marks.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cnstudio.scoring.guard.style import WORN
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.sentences import Sentence

_LEAST_WEAR = 0.19  # so that about a tenth of an unedited paragraph is noted
_FOR_CLOSING, _FOR_SPEECH, _FOR_A_SIMILE = 0.09, -0.13, 0.11
_FOR_THE_FIRST_CLAUSE, _FOR_A_LATER_CLAUSE, _FOR_THE_LAST_CLAUSE = -0.08, -0.06, 0.03
_FOR_AN_AFTERTHOUGHT = 0.07
_BETWEEN_CLAUSES = re.compile(r"[,;:] | ?[—–] ?| - |--")
# "…, her heart pounding", "…, a testament to", "…, leaving only silence"
_AFTERTHOUGHT = re.compile(r"(an?|his|her|its|their|my|each|\w+ing)\b")
_SIMILE = re.compile(r"\b(like an?|as if|as though)\b")
_SENTENCES_TO_CLOSE = 3
_FEWEST_WORDS = 5


def worn_sentences(text: str, sentences: Sequence[Sentence], ends_paragraph: bool) -> list[Note]:
    notes, so_far = [], 0
    for sentence in sentences:
        start, end, so_far = sentence.start, sentence.end, so_far + 1
        is_last = text.startswith("\n\n", end) or (end == len(text) and ends_paragraph)
        closes = is_last and so_far >= _SENTENCES_TO_CLOSE
        so_far = 0 if is_last else so_far
        wear = sentence.style(WORN) + (_FOR_CLOSING if closes else 0)
        worn = [(a, b) for a, b, more in _clauses(text, start, end) if wear + more > _LEAST_WEAR]
        if worn and len(text[worn[0][0] : worn[-1][1]].split()) >= _FEWEST_WORDS:
            why = _why(is_whole=worn[0][0] == start, is_ending=worn[-1][1] == end, closes=closes)
            start, end = worn[0][0], worn[-1][1]
            notes.append(Note(Kind.WORN_SENTENCE, start, end, text[start:end], why))
    return notes


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int, float]]:
    """Each one's span, and what it adds to its sentence's wear."""
    gaps = [(start, start), *(gap.span() for gap in _BETWEEN_CLAUSES.finditer(text, start, end))]
    for (_, first), (last, _) in pairwise([*gaps, (end, end)]):
        clause = text[first:last]
        more = _FOR_SPEECH if '"' in text[start:end] else 0
        more += _FOR_A_SIMILE if _SIMILE.search(clause) else 0
        if first > start:
            more += _FOR_THE_LAST_CLAUSE if last == end else _FOR_A_LATER_CLAUSE
            more += _FOR_AN_AFTERTHOUGHT if _AFTERTHOUGHT.match(clause) else 0
        elif last < end:
            more += _FOR_THE_FIRST_CLAUSE
        yield first, last, more


def _why(*, is_whole: bool, is_ending: bool, closes: bool) -> str:
    if is_ending and not is_whole:
        return "Editors often cut an ending like this. Does the sentence stand without it?"
    if is_ending and closes:
        return "Editors often cut a closing line like this one. Does the paragraph need it?"
    return "Editors often cut or rewrite words like these. Could they be more exact?"
