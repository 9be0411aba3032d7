"""Spelling, by Hunspell. It is the editor's alone: no score depends on it."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import regex

from cnstudio.locations import RESOURCES
from cnstudio.text.words import Span

if TYPE_CHECKING:
    from hunspell import Hunspell

LANGUAGES = {"en_US": "US English", "en_GB": "UK English"}
_MOST_SUGGESTIONS = 5
_LONGEST_WORD = 40
_USES_OF_A_NAME = 3
_WORD_OR_ADDRESS = regex.compile(
    r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]{1,64}@\S+|(?P<word>\w+(?:['’\xad]\w+)*)"
)
_ACCENT = regex.compile(r"\p{M}")
_CHECKED = regex.compile(rf"(?=.*\p{{Ll}})[\p{{Latin}}\p{{M}}'’\xad]{{2,{_LONGEST_WORD}}}")


class Speller:
    def __init__(self, language: str, own_words: Iterable[str], also: Sequence[str] = ()) -> None:
        """The languages in `also` are accepted too, and offer no corrections."""
        self._languages = [language, *also]
        self._own = {_as_listed(word).casefold() for word in own_words}
        self._unloaded = list(self._languages)

    def load_next(self) -> bool:
        """A dictionary, if one is left. Otherwise the first check loads them all."""
        return bool(self._unloaded and _dictionary(self._unloaded.pop()))

    def mistakes(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Among the whole words that touch that part of the text."""
        reach = max(start - _LONGEST_WORD - 1, 0), end + _LONGEST_WORD + 1
        for found in _WORD_OR_ADDRESS.finditer(text, *reach):
            if found["word"] and found.start() <= end and start <= found.end():
                word = found["word"]
                # Without its "g", as speech is written: "nothin’".
                spellings = (
                    [word, f"{word}g"] if text.startswith(("'", "’"), found.end()) else [word]
                )
                if not any(map(self._is_right, spellings)) and not _is_name(word, text):
                    yield found.span()

    def suggestions(self, word: str) -> list[str]:
        found = _dictionary(self._languages[0]).suggest(_as_listed(word))[:_MOST_SUGGESTIONS]
        return [each if "'" in word else each.replace("'", "’") for each in found]

    def _is_right(self, word: str) -> bool:
        if len(word) > _LONGEST_WORD or not _CHECKED.fullmatch(word):
            return True
        listed = _as_listed(word)
        if {listed.casefold(), listed.casefold().removesuffix("'s")} & self._own:
            return True
        bare = _ACCENT.sub("", unicodedata.normalize("NFD", listed))  # "naïve" is "naive"
        return any(any(map(_dictionary(each).spell, {listed, bare})) for each in self._languages)


def _is_name(word: str, text: str) -> bool:
    """A story's people and places are in no dictionary, but they come again."""
    return word[0].isupper() and text.count(without_possessive(word)) >= _USES_OF_A_NAME


def without_possessive(word: str) -> str:
    return regex.sub(r"['’]s\Z", "", word)


def _as_listed(word: str) -> str:
    return unicodedata.normalize("NFC", word).replace("’", "'").replace("\xad", "")


@cache
def _dictionary(language: str) -> "Hunspell":
    from hunspell import Hunspell  # not before it is wanted, so that the window opens soon

    # Its default is the locale's encoding, in which Hunspell finds no "José" on Windows.
    return Hunspell(language, str(RESOURCES / "dictionaries"), system_encoding="utf-8")
