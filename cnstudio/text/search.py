"""Finding what a writer typed, however its quotes, accents and spaces are spelt."""

import unicodedata

import regex

_ALIKE = ("'‘’", '"“”')


def search_pattern(
    query: str, *, match_case: bool = False, whole_words: bool = False
) -> regex.Pattern[str]:
    pattern = "".join(map(_any_spelling, unicodedata.normalize("NFC", query))) + r"(?!\p{M})"
    if whole_words:
        # "don" is no word of "don't".
        pattern = rf"(?<!\w['’]?){pattern}(?!\w|['’](?!s\b)\w)"
    return regex.compile(pattern, 0 if match_case else regex.IGNORECASE)


def _any_spelling(character: str) -> str:
    if character.isspace():
        return r"[^\S\u2029]"
    alike = next((group for group in _ALIKE if character in group), character)
    spellings = dict.fromkeys([*alike, unicodedata.normalize("NFD", character)])
    return f"(?:{'|'.join(map(regex.escape, spellings))})"
