"""How common an English word is, from wordfreq, and whether it is a word at all."""

import math
import string
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RAREST = 1e-8  # where wordfreq's list ends
# wordfreq lists common misspellings too. They are rare, and one slip away from a far commoner word.
_TYPO_BELOW = 10**-6.2
_TYPO_RATIO = 100
_TYPO_LENGTHS = range(5, 25)  # most shorter words are one slip away from another
_CONFUSED_LENGTHS = range(2, 9)
_CONTENT_BELOW = 10**-3.2  # commoner words are nearly all grammar


class Entry(NamedTuple):
    surprisal: float  # -ln of its frequency
    is_word: bool


def hash_of(words: str) -> int:
    """Of their UTF-8, since as strings "ba" and "慢" have one hash."""
    return hash(words.encode(errors="replace"))


def _hashes(words: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash_of, words), np.int64)


@cache
def _listed() -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The words' hashes in order, and their frequencies. A dictionary would take 25 MB more."""
    import wordfreq  # slow to import, and the window never needs it

    bands = wordfreq.read_cBpack(wordfreq.available_languages("large")["en"])
    hashes = _hashes(word for band in bands for word in band)
    of_bands = [wordfreq.cB_to_freq(-number) for number in range(len(bands))]
    order = hashes.argsort()
    return hashes[order], np.repeat(of_bands, [*map(len, bands)])[order]


def _frequencies(folded: Iterable[str]) -> NDArray[np.float64]:
    (hashes, frequencies), wanted = _listed(), _hashes(folded)
    places = hashes.searchsorted(wanted) % len(hashes)
    return np.where(hashes[places] == wanted, frequencies[places], 0)


@lru_cache(1 << 14)
def english_frequency(folded: str) -> float:
    return float(_frequencies([folded])[0])


@lru_cache(1 << 14)
def look_up(word: str) -> Entry:
    folded = unicodedata.normalize("NFKC", word).casefold()
    frequency = english_frequency(folded)
    if not frequency and folded.endswith("'s"):
        owner = look_up(folded[:-2])
        return Entry(owner.surprisal + math.log(50), owner.is_word)
    is_typo = (
        0 < frequency < _TYPO_BELOW
        and len(folded) in _TYPO_LENGTHS
        and _frequencies(slips(folded)).max() > _TYPO_RATIO * frequency
    )
    return Entry(-math.log(frequency or _RAREST), bool(frequency) and not is_typo)


@lru_cache(1 << 14)
def slip_odds(word: str) -> float:
    """ln of how much commoner the commonest word is that lies one slip away, as "to" from "too"."""
    folded = word.casefold()
    frequency = english_frequency(folded)
    if not frequency or len(folded) not in _CONFUSED_LENGTHS:
        return 0
    nearby = _frequencies(near.strip() for near in slips(f"{folded} "))  # its ending too
    return math.log(max(frequency, nearby.max()) / frequency)


def is_content_word(word: str) -> bool:
    surprisal, is_word = look_up(word)
    return is_word and word.isalpha() and len(word) > 2 and surprisal > -math.log(_CONTENT_BELOW)


def slips(word: str) -> list[str]:
    """All that is one letter dropped, added, changed or swapped away, its ending apart."""
    found = []
    # "hoarded" is not a slip for "hoarder", nor "gulls" for "gull".
    for place in range(len(word) - 1):
        head, tail = word[:place], word[place:]
        found += [head + tail[1:], head + tail[1] + tail[0] + tail[2:]]
        found += [
            head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:])
        ]
    return found
