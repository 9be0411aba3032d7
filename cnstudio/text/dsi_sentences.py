"""The sentences that DSI encodes (Johnson et al., 2023)."""

import string

from nltk.tokenize.punkt import PunktSentenceTokenizer

from cnstudio.text.normalise import PARAGRAPH_BREAK

# Untrained, as published. It splits after "Mr.", so nothing else should use it.
_PUNKT = PunktSentenceTokenizer()
_WITHOUT_PUNCTUATION = str.maketrans("—–", "  ", string.punctuation)


def dsi_sentences(text: str) -> list[str]:
    """The sentences of a normalised text, with ASCII punctuation deleted and dashes as spaces."""
    stripped = (
        " ".join(sentence.translate(_WITHOUT_PUNCTUATION).split())
        for paragraph in text.split(PARAGRAPH_BREAK)
        for sentence in _PUNKT.tokenize(paragraph)
    )
    return [sentence for sentence in stripped if sentence]
