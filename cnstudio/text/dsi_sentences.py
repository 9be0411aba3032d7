"""The sentences that DSI encodes (Johnson et al., 2023)."""

import re
import string

from punkt import LanguageVars, PunktParameters, PunktSentenceTokenizer

from cnstudio.text.memo import Memo
from cnstudio.text.normalise import paragraphs_of
from cnstudio.text.words import Span

# Untrained, as published. It splits after "Mr.", so nothing else should use it.
_PUNKT = PunktSentenceTokenizer(
    PunktParameters(),
    # The default would also keep ". . ." together, where NLTK ends a sentence.
    rules=LanguageVars(multi_char_punct_pattern=r"(?:-{2,}|\.{2,})"),
)
_WITHOUT_PUNCTUATION = str.maketrans("—–", "  ", string.punctuation)
_BETWEEN_SPACES = re.compile(r"[^\s—–]+")


def dsi_sentences(text: str) -> list[str]:
    """The sentences of a normalised text, with ASCII punctuation deleted and dashes as spaces."""
    split = _split.each(paragraphs_of(text)[1])
    return [sentence for sentences in split for _, _, sentence in sentences if sentence]


def placed_dsi_sentences(text: str) -> list[tuple[Span, str]]:
    offsets, paragraphs = paragraphs_of(text)
    return [
        ((offset + start, offset + end), sentence)
        for offset, sentences in zip(offsets, _split.each(paragraphs), strict=True)
        for start, end, sentence in sentences
        if sentence
    ]


def dsi_word_starts(text: str, sentence: Span) -> list[int]:
    """Where in the text each word of that sentence begins."""
    found = _BETWEEN_SPACES.finditer(text, *sentence)
    return [word.start() for word in found if word[0].strip(string.punctuation)]


@Memo
def _split(paragraph: str) -> list[tuple[int, int, str]]:
    return [
        (start, end, " ".join(paragraph[start:end].translate(_WITHOUT_PUNCTUATION).split()))
        for start, end in _PUNKT.span_tokenize(paragraph)
    ]
