"""A text with one plain name in place of each uncommon one."""

import regex

from cnstudio.text.lexicon import look_up
from cnstudio.text.memo import Memo

_STAND_IN = "Sam"
_UNCOMMON = 11.5  # in nats. BERT has a word piece of its own for most commoner names.
_CAPITALISED = regex.compile(r"(?<![\p{L}\p{M}'])\p{Lu}[\p{L}\p{M}]*\p{Ll}\p{M}*(?![\p{L}\p{M}])")
_INFLECTED = regex.compile(
    r"\p{L}{4}(?:ing|ed|[^l]ly)$"
)  # as an ordinary word that opens a sentence


def with_plain_names(text: str) -> str:
    return "\n\n".join(_replaced.each(text.split("\n\n")))


@Memo
def _replaced(paragraph: str) -> str:
    return _CAPITALISED.sub(lambda word: _STAND_IN if _is_name(word[0]) else word[0], paragraph)


def _is_name(word: str) -> bool:
    return look_up(word).surprisal > _UNCOMMON and not _INFLECTED.search(word)
