"""What a text is like, and which of its ideas lie furthest apart."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cnstudio.inference.encoders import WordEncoder
from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Steps
from cnstudio.reference.space import ReferenceSpace
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.text.dsi_sentences import placed_dsi_sentences
from cnstudio.text.lexicon import is_content_word
from cnstudio.text.words import lexical_spans
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.results import IdeaPair, Neighbour, Reasons

_NEIGHBOURS = 4
_PAIRS = 4


def find_reasons(
    measurer: Measurer, space: ReferenceSpace, layout: Layout, cursor: int
) -> Steps[Reasons]:
    """For a short text, or for the passage at the cursor of a long one. Neither is empty."""
    here = layout.passage_at(cursor)
    passages = layout.passages[here : here + 1] if layout.is_long else layout.passages
    vectors = []
    for passage in passages:
        vectors.append(measurer.models.passage_encoder.embed(passage.text))
        yield None
    weights = [len(passage.tokens.ids) for passage in passages]
    text = layout.text[slice(*layout.frame(here))]
    return Reasons(
        _neighbours(space, passages, vectors),
        space.topic(np.average(vectors, axis=0, weights=weights)),
        _distant_pairs((yield from _ideas(measurer.models.word_encoder, text))),
        layout.is_long,
    )


def _neighbours(
    space: ReferenceSpace, passages: Sequence[Passage], vectors: Sequence[Floats]
) -> list[Neighbour]:
    """The closest of the very neighbours that P and R are made from, each work once."""
    contents = space.contents
    found = [
        Neighbour(*contents.credits[int(row)], float(contents.vectors[row] @ vector))
        for passage, vector in zip(passages, vectors, strict=True)
        for row in space.nearest(vector, passage.text)
    ]
    by_work: dict[tuple[str, str], Neighbour] = {}
    for neighbour in sorted(found, key=lambda neighbour: -neighbour.likeness):
        by_work.setdefault((neighbour.title, neighbour.author), neighbour)
    return list(by_work.values())[:_NEIGHBOURS]


def _ideas(encoder: WordEncoder, text: str) -> Steps[dict[str, Floats]]:
    """Each content word's vector in context: the mean of those that DSI takes for it."""
    # DSI deletes hyphens and apostrophes, which leaves words that nobody typed.
    typed = {text[start:end] for start, end in lexical_spans(text)}
    sentences = list(dict.fromkeys(sentence for _, sentence in placed_dsi_sentences(text)))
    pieces: dict[int, list[Floats]] = defaultdict(list)
    for parts in encoder.encode(sentences):
        for part in parts:
            pieces[part.sentence].append(np.add(*np.split(unit_rows(part.vectors), 2)))
        yield None
    sums: dict[str, Floats] = {}
    for index, chunks in pieces.items():
        words = sentences[index].split()
        ends = np.cumsum([encoder.count_pieces(word) for word in words])
        for word, vectors in zip(words, np.split(np.concatenate(chunks), ends), strict=False):
            if word in typed and is_content_word(word) and not word.endswith("ly"):
                sums[word.lower()] = sums.get(word.lower(), 0) + vectors.sum(axis=0)
    return sums


def _distant_pairs(ideas: dict[str, Floats]) -> list[IdeaPair]:
    """No word is in two pairs, or one outlier would be in them all."""
    words, pairs = list(ideas), []
    if len(words) < 2:
        return []
    vectors = unit_rows(np.stack(list(ideas.values())))
    distances = 1 - vectors @ vectors.T
    for _ in range(min(_PAIRS, len(words) // 2)):
        first, second = sorted(map(int, np.unravel_index(np.argmax(distances), distances.shape)))
        pairs.append(IdeaPair(words[first], words[second], float(distances[first, second])))
        distances[[first, second], :] = distances[:, [first, second]] = -1
    return pairs
