"""Where the sentences of a normalised text begin."""

import regex

from cnstudio.text.memo import Memo
from cnstudio.text.normalise import paragraphs_of

_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Lt|Col|Gen|Capt|Sgt|Rev|Messrs|Mme|Mlle|Jr|Sr|Fig|Eq|vs|al|cf"
_SENTENCE_GAP = regex.compile(
    rf"""
    (?: [!?] | (?<! \b(?:{_TITLES}|[A-HJ-Z]|e\.g|i\.e) ) \. ) [ ]
    | [.!?] ["')\]]{{1,3}} [ ] (?!\p{{Ll}})     # "Stop!" she said. goes on after the quote
    """,
    regex.VERBOSE,
)
_starts = Memo(lambda paragraph: [0, *(gap.end() for gap in _SENTENCE_GAP.finditer(paragraph))])


def sentence_starts(text: str) -> list[int]:
    """The offset of every sentence but the first. DSI has its own splitter, as published."""
    offsets, paragraphs = paragraphs_of(text)
    placed = zip(offsets, _starts.each(paragraphs), strict=True)
    return [offset + start for offset, starts in placed for start in starts][1:]
