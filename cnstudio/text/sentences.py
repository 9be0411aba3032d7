"""Where the sentences of a normalised text begin."""

import regex

_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Lt|Col|Gen|Capt|Sgt|Rev|Messrs|Mme|Mlle|Jr|Sr|Fig|Eq|vs|al|cf"
_SENTENCE_GAP = regex.compile(
    rf"""
    \n\n
    | (?: [!?] | (?<! \b(?:{_TITLES}|[A-HJ-Z]|e\.g|i\.e) ) \. ) [ ]
    | [.!?] ["')\]]{{1,3}} [ ] (?!\p{{Ll}})     # "Stop!" she said. goes on after the quote
    """,
    regex.VERBOSE,
)


def sentence_starts(text: str) -> list[int]:
    """The offset of every sentence but the first. DSI has its own splitter, as published."""
    return [gap.end() for gap in _SENTENCE_GAP.finditer(text)]
