"""The words and phrases that a manuscript uses far more often than the reference stories do."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cnstudio.text.lexicon import english_frequency, hash_of
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.usual_words import is_name, is_noun, phrases_of, usual, words_of

Uses = NDArray[np.int64]  # a row for each: a hash of its words, its start and its end

PHRASE_LENGTHS = (3, 4)
_FEWEST_WORDS = 1000
_FEWEST_USES = 5
_LEAST_RATIO = 4
_LEAST_EVIDENCE = 12  # a log-likelihood ratio
_RATE_OF_THE_UNLISTED = 8  # in a million words: just too rare for the list
_MOST_NOTES = 12
_COMMONEST_RARITY = 5.5  # "just" can be a habit, and "that" cannot


def uses_in(text: str) -> Uses:
    return np.array(list(_uses(text)), np.int64).reshape(-1, 3)


def _uses(text: str) -> Iterator[tuple[int, int, int]]:
    """All but those that belong to what the story is about."""
    words, known = words_of(text), usual()
    is_subject = [
        is_name(word)
        or (word.folded in known.subjects and not word.is_grammar)
        or (word.folded not in known.rates and is_noun(words, index))
        or not english_frequency(word.folded)
        for index, word in enumerate(words)
    ]
    for word, subject in zip(words, is_subject, strict=True):
        if not (subject or word.folded in known.subjects) and word.rarity > _COMMONEST_RARITY:
            yield hash_of(word.folded), word.start, word.end
    for length in PHRASE_LENGTHS:
        for phrase, first in phrases_of(words, length):
            run = slice(first, first + length)
            if not any(is_subject[run]) and not all(word.is_grammar for word in words[run]):
                yield hash_of(phrase), words[first].start, words[run.stop - 1].end


def pet_words(text: str, uses: Sequence[Uses], length: int) -> list[Note]:
    """A note at the first use of each. `length` is the text's, in words."""
    if length < _FEWEST_WORDS:
        return []
    rows = np.concatenate(uses)
    _, firsts, counts = np.unique(rows[:, 0], return_index=True, return_counts=True)
    habits = []
    is_frequent = counts >= _FEWEST_USES
    for (_, start, end), count in zip(
        rows[firsts[is_frequent]].tolist(), counts[is_frequent].tolist(), strict=True
    ):
        phrase = text[start:end].casefold().replace("-", " ")
        expected = usual().rates.get(phrase, _RATE_OF_THE_UNLISTED) * length / 1e6
        evidence = count * math.log(count / expected) - count + expected
        if count >= _LEAST_RATIO * expected and evidence >= _LEAST_EVIDENCE:
            message = _message(count, expected)
            habits.append((evidence, phrase, Note(Kind.ECHO, start, end, text[start:end], message)))
    notes, noted = list[Note](), set[str]()
    for _, phrase, note in sorted(habits, reverse=True):
        own = {word.folded for word in words_of(phrase) if not word.is_grammar} or {phrase}
        if not own & noted and len(notes) < _MOST_NOTES:
            notes.append(note)
        noted |= own
    return notes


def _message(count: int, expected: float) -> str:
    others = f"about {expected:.0f}" if expected >= 1.5 else "one or none"
    return f"A habit? It comes {count} times here, where other stories this long have {others}."
