"""The clause in a passage that is most unexpected and still fits, if there is one."""

from collections.abc import Iterator, Sequence

import numpy as np

from cnstudio.scoring.guard.style import FLAWS, WORN
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.sentences import Sentence
from cnstudio.write.notes.usual_words import JOINING

_LENGTHS = range(4, 15)
_WORDS_OF_CONTEXT = 6  # before which everything is unexpected
_UNEXPECTED = (5, 12)  # the surprisal that counts, in nats
_NOTICED = 1.5
_WORDS_ADDED = 4  # to each clause's length, or the shortest would always win
_FOR_WEAR, _FOR_FLAWS, _LEAST_FRESHNESS = -3, -1.5, 0.9  # so that editors would keep it
_MOST_MISTAKEN, _MOST_RARE_WORDS, _LEAST_PROSE = 0.7, 1.2, 0.95
_MOST_SURPRISING_STOP = 3  # the model sees where a clause ends if it has followed it
_WHY = "Plain words that a reader will not see coming. If they are the right ones, keep them."


def fresh_phrases(
    judged: Judged, sentences: Sequence[Sentence], noted: Sequence[Note]
) -> list[Note]:
    """None in a sentence that is queried."""
    found = []
    for surprise, clause in _unexpected_clauses(judged):
        start, _ = judged.span(clause)
        for sentence in (each for each in sentences if each.start <= start < each.end):
            if not any(note.overlaps(sentence.start, sentence.end) for note in noted):
                style = _FOR_WEAR * sentence.style(WORN) + _FOR_FLAWS * sentence.style(FLAWS)
                found.append((surprise + style, clause))
    freshness, clause = max(found, key=lambda each: each[0], default=(0, slice(0)))
    return [judged.note(Kind.FRESH, clause, _WHY)] if freshness > _LEAST_FRESHNESS else []


def _unexpected_clauses(judged: Judged) -> Iterator[tuple[float, slice]]:
    """Those with two unexpected choices or more, and no sign of a mistake."""
    words, choices = judged.words, judged.choices
    unexpected = choices.share * (np.clip(words.surprisal, *_UNEXPECTED) - _UNEXPECTED[0])
    for clause in judged.clauses():
        length = clause.stop - clause.start
        if (
            length in _LENGTHS
            and clause.start >= _WORDS_OF_CONTEXT
            and np.sum(unexpected[clause] > _NOTICED) > 1
            and choices.mistake[clause].max() < _MOST_MISTAKEN
            and choices.very_rare[clause].sum() < _MOST_RARE_WORDS
            and words.prose[clause].min() > _LEAST_PROSE
            and words.mark_surprisal[clause.stop - 1] < _MOST_SURPRISING_STOP
        ):
            first = clause.start + (words.typed[clause.start].lower() in JOINING)
            yield unexpected[clause].sum() / (length + _WORDS_ADDED), slice(first, clause.stop)
