"""Naming each anchor by the words that set its texts apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sqlite_utils import Database

from cnstudio.corpus.file import HALF, SINGLE, from_blob
from cnstudio.text.lexicon import is_content_word
from cnstudio.text.words import lexical_spans

_KEYWORDS = 5
_STEM_LETTERS = 4


def name_topics(database: Database, texts: Sequence[str]) -> None:
    """`texts` are the documents' own, in order."""
    anchors = list(database.table("anchors").rows)
    centres = np.stack([from_blob(anchor["vector"], SINGLE) for anchor in anchors])
    members: dict[int, set[int]] = defaultdict(set)
    for passage in database.table("passages").rows:
        nearest = int(np.argmax(centres @ from_blob(passage["vector"], HALF)))
        members[nearest].add(passage["document"])
    vocabularies = [_vocabulary(text) for text in texts]
    overall = Counter(word for vocabulary in vocabularies for word in vocabulary)
    with database.atomic():
        for index, anchor in enumerate(anchors):
            within = Counter(word for document in members[index] for word in vocabularies[document])
            keywords = _keywords(within, overall, len(members[index]) / len(texts))
            database.table("anchors").update(anchor["id"], {"keywords": ", ".join(keywords)})


def _vocabulary(text: str) -> set[str]:
    """Without names, which belong to one story and not to a topic."""
    words = {text[start:end] for start, end in lexical_spans(text)}
    return {word for word in words - ENGLISH_STOP_WORDS if word.islower() and is_content_word(word)}


def _keywords(within: Counter[str], overall: Counter[str], share: float) -> list[str]:
    def weight(word: str) -> float:
        return within[word] * math.log(within[word] / (overall[word] * share))

    by_stem: dict[str, str] = {}
    for word in sorted(within, key=lambda word: (-weight(word), word)):
        by_stem.setdefault(word[:_STEM_LETTERS].removesuffix("s"), word)
    return list(by_stem.values())[:_KEYWORDS]
