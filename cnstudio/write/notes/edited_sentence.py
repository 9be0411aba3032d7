"""The marks and notes of the sentence at the cursor, without waiting for what follows it.

The language model reads forwards, so the rest of the passage cannot change them.
"""

from typing import Any

from cnstudio.inference.side_by_side import side_by_side
from cnstudio.progress import Steps
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import placed_dsi_sentences
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.marks import add_word_marks, widening_sentences
from cnstudio.write.notes.results import FAULTS, EditedSentence, Marks


def edited_sentence(
    measurer: Measurer, finder: NoteFinder, layout: Layout, cursor: int
) -> Steps[EditedSentence | None]:
    """None unless the cursor is inside a sentence of a passage that has changed."""
    if not (layout.passages and measurer.models.language.can_go_back):
        return None
    index = layout.passage_at(cursor)
    passage, offset = layout.passages[index], layout.spans[index][0]
    place = layout.position(cursor) - offset
    spans = (span for span, _ in placed_dsi_sentences(passage.text))
    span = next(((start, end) for start, end in spans if start <= place < end), None)
    if span is None or not measurer.unread([passage]):
        return None
    found = Marks([], [], [], layout.is_long)
    opening = measurer.passage(passage.text[: span[1]])
    works: list[Steps[Any]] = [
        add_word_marks(found, measurer, layout, index, opening),
        widening_sentences(measurer, layout, layout.frame(index)),
    ]
    _, widening = yield from side_by_side(works)
    notes = yield from finder.in_passage(layout, index, span[1])
    start, end = layout.typed_span(offset + span[0], offset + span[1])
    marks = Marks(
        [word for word in found.words if word.end > start],
        [sentence for sentence in widening if sentence.start < end and start < sentence.end],
        [each for each in found.senseless if each[1] > start],
        layout.is_long,
    )
    faults = [note for note in notes if note.kind in FAULTS and note.overlaps(start, end)]
    return EditedSentence(start, end, marks, faults)
