"""Simple measures of a text's words, which a score of creativity ought to beat."""

import math
import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from cnstudio.scoring.scores import MAX_CHARACTERS
from cnstudio.text.lexicon import look_up
from cnstudio.text.normalise import normalise
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import count_words, lexical_spans

_MTLD_THRESHOLD = 0.72
_VOWELS = re.compile("[aeiouy]+")
_SILENT_ENDING = re.compile(
    r"(?<![aeiouy])(?<![^aeiouyl]l)e$|(?<![aeiouytd])ed$|(?<![aeiouysxzcgh])(?<![^aeiouyl]l)es$"
)


class Lexical(NamedTuple):
    words: float = math.nan
    frequency: float = math.nan  # the mean Zipf value: log10 of uses in a billion words
    readability: float = math.nan  # the Flesch-Kincaid grade
    mtld: float = math.nan
    typos: float = math.nan  # words that the lexicon lacks, apart from names and numbers


def describe(typed: str) -> Lexical:
    text = normalise(typed).text if len(typed) <= MAX_CHARACTERS else ""
    words = [text[start:end] for start, end in lexical_spans(text)]
    if not words:
        return Lexical()
    entries = list(map(look_up, words))
    known = [9 - entry.surprisal / math.log(10) for entry in entries if entry.is_word]
    sentences = len(sentence_starts(text)) + 1
    folded = [word.casefold() for word in words]
    return Lexical(
        words=count_words(text),
        frequency=fmean(known) if known else math.nan,
        readability=0.39 * len(words) / sentences + 11.8 * fmean(map(syllables, folded)) - 15.59,
        mtld=mtld(folded),
        typos=sum(
            not (entry.is_word or word[0].isupper() or word[0].isdigit())
            for word, entry in zip(words, entries, strict=True)
        ),
    )


def syllables(word: str) -> int:
    """By spelling, which is right for most English words."""
    return max(len(_VOWELS.findall(_SILENT_ENDING.sub("", word))), 1)


def mtld(words: Sequence[str]) -> float:
    """McCarthy and Jarvis (2010). It is undefined where no word repeats, and then the length."""

    def one_way(ordered: Sequence[str]) -> float:
        factors, length = 0.0, 0
        seen: set[str] = set()
        for word in ordered:
            seen.add(word)
            length += 1
            if len(seen) / length <= _MTLD_THRESHOLD:
                factors, length, seen = factors + 1, 0, set()
        if length:
            factors += (1 - len(seen) / length) / (1 - _MTLD_THRESHOLD)
        return len(ordered) / (factors or 1)

    return (one_way(words) + one_way(words[::-1])) / 2
