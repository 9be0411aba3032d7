"""Naming each anchor by the words that set its texts apart."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sqlite_utils import Database

from cnstudio.progress import Progress, Steps
from cnstudio.reference.documents import Document
from cnstudio.reference.space import Contents
from cnstudio.text.lexicon import is_content_word
from cnstudio.text.words import lexical_spans

_KEYWORDS = 5
_STEM_LETTERS = 4
_DOCUMENTS_IN_A_STEP = 200


def name_topics(
    database: Database, contents: Contents, documents: Sequence[Document]
) -> Steps[None]:
    topics: list[set[int]] = [set() for _ in documents]
    nearest = np.argmax(contents.vectors @ contents.anchors.T, axis=1)
    for document, topic in zip(contents.documents.tolist(), nearest.tolist(), strict=True):
        topics[document].add(topic)
    overall: Counter[str] = Counter()
    within: list[Counter[str]] = [Counter() for _ in contents.anchors]
    for number, document in enumerate(documents):
        if number % _DOCUMENTS_IN_A_STEP == 0:
            yield Progress("Naming topics", number, len(documents))
        # Without names, which belong to one story and not to a topic.
        words = {document.text[start:end] for start, end in lexical_spans(document.text)}
        for counts in (overall, *(within[topic] for topic in topics[number])):
            counts.update(filter(str.islower, words))
    sizes = Counter(topic for own in topics for topic in own)
    with database.atomic():
        for topic, anchor in enumerate(list(database.table("anchors").rows)):
            keywords = _keywords(within[topic], overall, sizes[topic] / len(documents))
            database.table("anchors").update(anchor["id"], {"keywords": ", ".join(keywords)})


def _keywords(within: Counter[str], overall: Counter[str], share: float) -> list[str]:
    def weight(word: str) -> float:
        return within[word] * math.log(within[word] / (overall[word] * share))

    by_stem: dict[str, str] = {}
    for word in sorted(within, key=lambda word: (-weight(word), word)):
        if len(by_stem) < _KEYWORDS and word not in ENGLISH_STOP_WORDS and is_content_word(word):
            by_stem.setdefault(word[:_STEM_LETTERS].removesuffix("s"), word)
    return list(by_stem.values())
