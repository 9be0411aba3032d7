"""Whether a text is in a language other than English. No model is needed to tell."""

import math
from collections.abc import Sequence
from functools import cache

import regex

from cnstudio.text.lexicon import english_frequency, look_up

# Those of wordfreq's languages that are written in Latin letters.
_LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
_COMMON = 10**-4.5  # takes in a language's 3,000 or so commonest words
_CLEARLY_ENGLISH = 0.7
_OWN_SHARE = 0.35
_TIMES_COMMONER = 5
_FEWEST_DIFFERENT_WORDS = 6
_FEWEST_LETTERS = 10
# For a language that wordfreq lacks.
_UNKNOWN_SHARE = 0.4
_MOST_COMMON_ENGLISH = 0.3
_PRONOUNCEABLE_SHARE = 0.9
_LONGEST_MEAN_WORD = 8
_SAMPLES, _SAMPLE_CHARACTERS = 20, 200

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}--\p{Common}]")
_UNPRONOUNCEABLE = regex.compile(r"^[b-df-hj-np-tvxz]{2,}$|[b-df-hj-np-tvxz]{4}|(.)\1\1|q[^u]")


def is_another_language(text: str) -> bool:
    """Nonsense is no language, and is left to the guard."""
    text = _sample(text)
    other_letters = len(_OTHER_LETTER.findall(text))
    if other_letters >= max(len(_LATIN.findall(text)), _FEWEST_LETTERS):
        return True
    words = _WORD.findall(text.casefold())
    if len(set(words)) < _FEWEST_DIFFERENT_WORDS:
        return False
    english = [word for word in words if english_frequency(word) > _COMMON]
    if len(english) >= _CLEARLY_ENGLISH * len(words):
        return False
    for own in _own_words():
        found = sum(word in own for word in words)
        if found >= _OWN_SHARE * len(words) and found > sum(word not in own for word in english):
            return True
    return (
        len(english) <= _MOST_COMMON_ENGLISH * len(words)
        and sum(map(len, words)) <= _LONGEST_MEAN_WORD * len(words)
        and _share([not look_up(word).is_word for word in words]) >= _UNKNOWN_SHARE
        and _share([not _UNPRONOUNCEABLE.search(word) for word in words]) >= _PRONOUNCEABLE_SHARE
    )


def _sample(text: str) -> str:
    """Evenly spaced stretches of a long text, since this runs at every key."""
    step = len(text) // _SAMPLES
    if step <= _SAMPLE_CHARACTERS:
        return text
    return " ".join(text[n * step :][:_SAMPLE_CHARACTERS] for n in range(_SAMPLES))


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)


@cache
def _own_words() -> list[frozenset[str]]:
    """Each language's common words, if they are far commoner there than in English."""
    from wordfreq import available_languages, cB_to_freq, read_cBpack

    files = available_languages("small")
    # A file holds its words in bands, each a hundredth of a power of ten rarer than the last.
    bands = round(-100 * math.log10(_COMMON))
    return [
        frozenset(
            word
            for number, band in enumerate(read_cBpack(files[code])[:bands])
            for word in band
            if cB_to_freq(-number) > _TIMES_COMMONER * english_frequency(word)
        )
        for code in _LANGUAGES.split()
    ]
