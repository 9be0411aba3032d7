"""A text with one plain name in place of each uncommon one."""

import regex

from cnstudio.text.lexicon import look_up
from cnstudio.text.memo import Memo

_STAND_IN = "Sam"
_UNCOMMON = 11.5  # in nats. BERT has a word piece of its own for most commoner names.
_LONGEST_UNFINISHED = 300  # characters. More is a text that was typed without stops.
_CAPITALISED = regex.compile(r"(?<![\p{L}\p{M}'])\p{Lu}[\p{L}\p{M}]*\p{Ll}\p{M}*(?![\p{L}\p{M}])")
# As an ordinary word that opens a sentence may be.
_INFLECTED = regex.compile(r"\p{L}{4}(?:ing|ed|[^l]ly)$")


def with_plain_names(text: str) -> str:
    """But for a sentence that is still being typed, or BERT would read it twice at each key."""
    last_stop = max(map(text.rfind, ".!?\n")) + 1
    finished = last_stop if len(text) - last_stop <= _LONGEST_UNFINISHED else len(text)
    return "\n\n".join(_replaced.each(text[:finished].split("\n\n"))) + text[finished:]


@Memo
def _replaced(paragraph: str) -> str:
    return _CAPITALISED.sub(lambda word: _STAND_IN if _is_name(word[0]) else word[0], paragraph)


def _is_name(word: str) -> bool:
    return look_up(word).surprisal > _UNCOMMON and not _INFLECTED.search(word)
