"""Other answers to a text's prompt. They are always a named, frozen set, and never batch mates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cnstudio.metrics import Floats, cn, unit_rows
from cnstudio.reference.reference import ReferenceCorpus, reading_corpus
from cnstudio.text.lexicon import is_content_word
from cnstudio.text.words import lexical_spans

_CUE_SHARE = 0.85
_CUES_NEEDED = 0.66  # two of three, since "sent" does not begin with "send"
_FEWEST_CUES = 2  # for a corpus to pass as answers, without anyone saying that it is
_MOST_CANDIDATES = 20
_TEXTS_READ_FOR_CUES = 200
_MOST_ANSWERS = 5000
_SAME_TEXT = 0.9999


@dataclass(frozen=True, eq=False)
class Answers:
    name: str
    cues: tuple[str, ...]  # the prompt's words, by which a text is known for an answer too
    vectors: Floats

    @classmethod
    def of_corpus(cls, corpus: ReferenceCorpus) -> Self | None:
        """None unless its texts share cue words. A batch as its own corpus holds no text."""
        if not corpus.has_text:
            return None
        with reading_corpus(corpus.path) as database:
            rows = database.execute(
                "SELECT substr(text, 1, 2000) FROM documents ORDER BY draw LIMIT ?",
                [_TEXTS_READ_FOR_CUES],
            )
            cues = shared_cues([text for (text,) in rows])
        if len(cues) < _FEWEST_CUES:
            return None
        contents = corpus.contents
        sums = np.zeros((contents.documents.max() + 1, contents.vectors.shape[1]), np.float32)
        np.add.at(sums, contents.documents, contents.vectors)  # a long answer has several passages
        return cls(corpus.identity, cues, unit_rows(sums[:_MOST_ANSWERS]))

    def share_prompt_with(self, text: str) -> bool:
        words = _words(text)
        return sum(_uses(words, cue) for cue in self.cues) >= _CUES_NEEDED * len(self.cues)

    def distances(self, vectors: Floats) -> Floats:
        """From the nearest answers, in standard deviations of those among the answers themselves.

        So scaled, it means the same for a prompt that gives varied answers as for a narrow one.
        """
        own = self._own_distances
        scaled: Floats = (self._raw_distances(vectors) - own.mean()) / (own.std() or 1)
        return scaled

    @cached_property
    def _own_distances(self) -> Floats:
        return self._raw_distances(self.vectors)

    def _raw_distances(self, vectors: Floats) -> Floats:
        cosines = unit_rows(vectors) @ unit_rows(self.vectors).T
        cosines[cosines > _SAME_TEXT] = 0  # a text is never its own neighbour
        nearest = np.sort(cosines, axis=1)[:, -cn.NEIGHBOURS :]
        distances: Floats = 1 - nearest.mean(axis=1, dtype=np.float64)
        return distances


def shared_cues(texts: Sequence[str]) -> tuple[str, ...]:
    """The content words that nearly all the texts have, with any ending."""
    vocabularies = [_words(text) for text in texts]
    counts = Counter(word for words in vocabularies for word in sorted(words))
    likely = [word for word, _ in counts.most_common(500) if is_content_word(word)]
    cues = [
        cue
        for cue in likely[:_MOST_CANDIDATES]
        if sum(_uses(words, cue) for words in vocabularies) >= _CUE_SHARE * len(texts)
    ]
    return tuple(sorted(cue for cue in cues if not _uses({cue}, *(set(cues) - {cue}))))


def _words(text: str) -> set[str]:
    return {text[start:end].casefold() for start, end in lexical_spans(text)}


def _uses(words: set[str], *cues: str) -> bool:
    return any(word.startswith(cues) for word in words)
