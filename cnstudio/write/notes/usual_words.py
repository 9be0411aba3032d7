"""A text's words as the echoes count them, and how often the reference stories use each."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from cnstudio.scoring.guard.style import STYLE_FOLDER
from cnstudio.text.lexicon import look_up
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import lexical_spans

USUAL_FILE = STYLE_FOLDER / "usual-words.json"
JOINING = ("and", "but", "or", "so")
DETERMINERS = frozenset(
    "a an the my your his her its our their this that these those some no each every of".split()  # noqa: SIM905
)
_GRAMMAR_RARITY = 7


class Usual(msgspec.Struct):
    description: str
    rates: dict[str, float]  # of words and phrases, in a million words
    subjects: set[str]  # words that a story uses often or not at all, as "horse" and "she"


class Word(NamedTuple):
    folded: str
    start: int
    end: int
    rarity: float
    is_capital: bool
    opens_sentence: bool
    follows_mark: bool
    speech: int  # tells one quotation from the next, and is 0 outside them

    @property
    def is_grammar(self) -> bool:
        return self.rarity < _GRAMMAR_RARITY


@cache
def usual() -> Usual:
    return msgspec.json.decode(USUAL_FILE.read_bytes(), type=Usual)


@lru_cache(4)
def words_of(text: str) -> list[Word]:
    words, last_end, starts = [], 0, [len(text), *reversed(sentence_starts(text)), 0]
    quotes = 0
    for start, end in lexical_spans(text):
        typed, gap, opens = text[start:end], text[last_end:start], starts[-1] <= start
        while starts[-1] <= start:
            starts.pop()
        quotes, last_end = quotes + gap.count('"'), end
        word = Word(
            typed.casefold(),
            start,
            end,
            look_up(typed).surprisal,
            is_capital=not typed[0].islower() and typed.partition("'")[0] != "I",
            opens_sentence=opens,
            follows_mark=opens or gap not in " -",
            speech=quotes % 2 * quotes,
        )
        words.append(word)
    return words


def is_name(word: Word) -> bool:
    """Numbers too."""
    return word.is_capital and not (word.opens_sentence and word.folded in usual().rates)


def is_noun(words: Sequence[Word], index: int) -> bool:
    """Roughly: it ends a phrase that "the" or the like has opened."""
    if words[index].folded.endswith(("ed", "ly")):
        return False
    following = words[index + 1 : index + 2]
    goes_on = following and not (following[0].follows_mark or following[0].is_grammar)
    if goes_on and not following[0].folded.endswith(("ed", "s", "ly")):
        return False
    for place in range(index, max(index - 3, 0), -1):
        if words[place].follows_mark or (place < index and words[place].is_grammar):
            return False
        if words[place - 1].folded in DETERMINERS or words[place - 1].folded.endswith("'s"):
            return True
    return False


def phrases_of(words: Sequence[Word], length: int) -> Iterator[tuple[str, int]]:
    """Runs without punctuation, each with the index of its first word."""
    folded, unbroken = [word.folded for word in words], 0
    for index, word in enumerate(words):
        unbroken = 1 if word.follows_mark else unbroken + 1
        if unbroken >= length:
            yield " ".join(folded[index + 1 - length : index + 1]), index + 1 - length
