"""The sentences that DSI encodes (Johnson et al., 2023)."""

import string
from functools import lru_cache

from nltk.tokenize.punkt import PunktSentenceTokenizer

from cnstudio.text.headings import PARAGRAPH
from cnstudio.text.words import Span

# Untrained, as published. It splits after "Mr.", so nothing else should use it.
_PUNKT = PunktSentenceTokenizer()
_WITHOUT_PUNCTUATION = str.maketrans("—–", "  ", string.punctuation)
_REMEMBERED_PARAGRAPHS = 1 << 14


def dsi_sentences(text: str) -> list[str]:
    """The sentences of a normalised text, with ASCII punctuation deleted and dashes as spaces."""
    return [sentence for _, sentence in placed_dsi_sentences(text)]


def placed_dsi_sentences(text: str) -> list[tuple[Span, str]]:
    return [
        ((paragraph.start() + start, paragraph.start() + end), sentence)
        for paragraph in PARAGRAPH.finditer(text)
        for start, end, sentence in _split(paragraph[0])
        if sentence
    ]


@lru_cache(_REMEMBERED_PARAGRAPHS)
def _split(paragraph: str) -> list[tuple[int, int, str]]:
    return [
        (start, end, " ".join(paragraph[start:end].translate(_WITHOUT_PUNCTUATION).split()))
        for start, end in _PUNKT.span_tokenize(paragraph)
    ]
