"""The layers in the text: surprise by word, DSI by sentence, and sentences without sense."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cnstudio.inference.language_model import Predictions
from cnstudio.metrics import dsi
from cnstudio.progress import Steps
from cnstudio.scoring.guard.nonsense import Words, judge_words
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.verdicts import SENSE_NEEDED
from cnstudio.text.dsi_sentences import placed_dsi_sentences
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import Span
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.results import Marks, SentenceMark, WordMark


def mark_text(measurer: Measurer, layout: Layout, start: int, end: int) -> Steps[Marks]:
    """Marks for each passage that touches the typed `start` to `end`."""
    marks = Marks([], [], [], layout.is_long)
    if not layout.passages:
        return marks
    shown = range(layout.passage_at(start), layout.passage_at(end) + 1)
    for index in shown:
        passage = layout.passages[index]
        predictions = yield from measurer.predictions(passage)
        words = judge_words(passage.text, passage.tokens.last_characters, predictions.surprisals)
        if words:
            marks.words.extend(_word_marks(measurer, layout, index, words, predictions))
            marks.senseless.extend(_senseless(layout, index, words))
    for frame in dict.fromkeys(map(layout.frame, shown)):
        marks.sentences.extend((yield from _contributions(measurer, layout, frame)))
    return marks


def _word_marks(
    measurer: Measurer, layout: Layout, index: int, words: Words, predictions: Predictions
) -> Iterator[WordMark]:
    offset, tokens = layout.spans[index][0], layout.passages[index].tokens
    for number, (start, end) in enumerate(words.spans):
        first = tokens.first_of(start)
        expected = [
            (measurer.models.language.token_bytes(token).decode(errors="replace"), probability)
            for token, probability in predictions.likeliest(first)
            if token != tokens.ids[first]
        ]
        yield WordMark(
            *layout.typed_span(offset + start, offset + end),
            probability=float(np.exp(-words.surprisal[number])),
            expected=tuple(expected),
            is_word=bool(words.is_word[number]),
            has_context=number > 0,
        )


def _senseless(layout: Layout, index: int, words: Words) -> Iterator[Span]:
    offset, text = layout.spans[index][0], layout.passages[index].text
    word_starts = [start for start, _ in words.spans]
    cuts = np.searchsorted(word_starts, [0, *sentence_starts(text), len(text)])
    for first, after in pairwise(cuts):
        if first < after and words.sense[first:after].mean() < SENSE_NEEDED:
            yield layout.typed_span(offset + word_starts[first], offset + words.spans[after - 1][1])


def _contributions(measurer: Measurer, layout: Layout, frame: Span) -> Steps[list[SentenceMark]]:
    placed = placed_dsi_sentences(layout.text[slice(*frame)])
    tallies = yield from measurer.dsi_tallies([sentence for _, sentence in placed])
    counted = [(span, tallies[sentence]) for span, sentence in placed if sentence in tallies]
    if len(counted) < 2:
        return []
    total = np.array([tally for _, tally in counted], np.float64).sum(axis=0)
    # Every sentence has two vectors or more, so there is a DSI with and without each.
    whole = dsi.mean_pairwise_distance(total) or 0
    changes = [whole - (dsi.mean_pairwise_distance(total - tally) or 0) for _, tally in counted]
    largest = max(map(abs, changes)) or 1
    return [
        SentenceMark(*layout.typed_span(frame[0] + start, frame[0] + end), change, change / largest)
        for ((start, end), _), change in zip(counted, changes, strict=True)
    ]
