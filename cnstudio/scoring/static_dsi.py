"""DSI from static word vectors: the paper's context-independent models (Johnson et al., 2023)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from cnstudio.errors import UserError
from cnstudio.files.word_vectors import read_word_vectors
from cnstudio.metrics import dsi
from cnstudio.progress import Steps
from cnstudio.scoring.scores import MAX_CHARACTERS
from cnstudio.text.normalise import normalise
from cnstudio.text.words import lexical_spans


def static_dsi(texts: Sequence[str], files: Sequence[Path]) -> Steps[list[list[float | None]]]:
    """For each file, each text's DSI; None where fewer than two of its words have a vector."""
    words = []
    for text in texts:
        words.append(_content_words(text) if len(text) <= MAX_CHARACTERS else [])
        yield None
    wanted = {word for each in words for word in each}
    scores = []
    for file in files:
        vectors = yield from read_word_vectors(file, wanted)
        if wanted and not vectors:
            raise UserError(f"{file} holds none of the texts' words. Are its vectors English?")
        known = ([vectors[word] for word in each if word in vectors] for each in words)
        scores.append(
            [
                dsi.mean_pairwise_distance(dsi.tally(np.stack(each))) if each else None
                for each in known
            ]
        )
    return scores


def _content_words(typed: str) -> list[str]:
    """Without stop words, contractions, numbers or punctuation. A repeat counts each time."""
    text = normalise(typed).text.lower()
    words = (text[start:end].removesuffix("'s") for start, end in lexical_spans(text))
    return [word for word in words if word.isalpha() and word not in ENGLISH_STOP_WORDS]
