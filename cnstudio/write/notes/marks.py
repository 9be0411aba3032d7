"""The layers in the text: surprise by word, DSI by sentence, and sentences without sense."""

from collections.abc import Iterator

import numpy as np

from cnstudio.inference.language_model import Predictions
from cnstudio.metrics import dsi
from cnstudio.progress import Steps
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.scoring.verdicts import SENSE_NEEDED
from cnstudio.text.words import Span
from cnstudio.write.notes.judged import Judged, judge
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.results import Marks, SentenceMark, WordMark
from cnstudio.write.notes.sentences import read_sentences

_EARNING_SHARE = 0.5


def mark_text(measurer: Measurer, layout: Layout, start: int, end: int) -> Steps[Marks]:
    """Marks for each passage that touches the typed `start` to `end`."""
    marks = Marks([], [], [], layout.is_long)
    if not layout.passages:
        return marks
    shown = range(layout.passage_at(start), layout.passage_at(end) + 1)
    for index in shown:
        yield from add_word_marks(marks, measurer, layout, index, layout.passages[index])
    for frame in dict.fromkeys(map(layout.frame, shown)):
        marks.sentences.extend((yield from widening_sentences(measurer, layout, frame)))
    return marks


def add_word_marks(
    marks: Marks, measurer: Measurer, layout: Layout, index: int, opening: Passage
) -> Steps[None]:
    """Those of a passage, as far as `opening` goes."""
    predictions, offset = (yield from measurer.predictions(opening)), layout.spans[index][0]
    if judged := (yield from judge(measurer, opening)):
        marks.words.extend(_word_marks(measurer, layout, offset, judged, predictions))
        marks.senseless.extend(_senseless(layout, offset, judged))


def _word_marks(
    measurer: Measurer, layout: Layout, offset: int, judged: Judged, predictions: Predictions
) -> Iterator[WordMark]:
    tokens, words = measurer.passage(judged.text).tokens, judged.words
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
            earns=bool(judged.choices.share[number] > _EARNING_SHARE),
            has_context=number > 0,
        )


def _senseless(layout: Layout, offset: int, judged: Judged) -> Iterator[Span]:
    for sentence in judged.sentences():
        if judged.words.sense[sentence].mean() < SENSE_NEEDED:
            start, end = judged.span(sentence)
            yield layout.typed_span(offset + start, offset + end)


def widening_sentences(
    measurer: Measurer, layout: Layout, frame: Span
) -> Steps[list[SentenceMark]]:
    """The others are left unmarked, since a plain sentence may be the best one."""
    sentences = yield from read_sentences(measurer, layout.text[slice(*frame)])
    if len(sentences) < 2:
        return []
    total = np.array([each.tally for each in sentences], np.float64).sum(axis=0)
    # Every sentence has two vectors or more, so there is a DSI with and without each.
    whole = dsi.mean_pairwise_distance(total) or 0
    changes = [whole - (dsi.mean_pairwise_distance(total - each.tally) or 0) for each in sentences]
    largest = max(changes)
    return [
        SentenceMark(*layout.typed_span(frame[0] + start, frame[0] + end), change / largest)
        for (start, end, *_), change in zip(sentences, changes, strict=True)
        if change > 0
    ]
