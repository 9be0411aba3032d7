"""All the notes on a text. docs/notes.md has the method and its figures."""

from typing import NamedTuple

import numpy as np

from cnstudio.progress import Progress, Steps, quietly
from cnstudio.scoring.measure import Measurer, with_text_before
from cnstudio.text.language import is_another_language
from cnstudio.text.words import count_words
from cnstudio.write.notes.echoes import close_echoes
from cnstudio.write.notes.fresh import fresh_phrases
from cnstudio.write.notes.judged import judge
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.overwritten import overwritten_runs
from cnstudio.write.notes.pet_words import Uses, pet_words, uses_in
from cnstudio.write.notes.results import Note, in_text_order
from cnstudio.write.notes.sentences import read_sentences
from cnstudio.write.notes.stock_phrases import stock_phrases
from cnstudio.write.notes.worn_sentences import worn_sentences

_PASSAGES_IN_A_STEP = 50
_NEARLY_ALL = 0.8


class _Place(NamedTuple):
    """All that a passage's notes depend on."""

    text: str
    before: str
    ends_paragraph: bool


class _Found(NamedTuple):
    notes: list[Note]  # placed within the passage
    uses: Uses


class NoteFinder:
    """Keeps what it found in each passage of the last text, since an edit changes few."""

    def __init__(self, measurer: Measurer) -> None:
        self._measurer = measurer
        self._known: dict[_Place, _Found] = {}

    def steps(self, layout: Layout, *, reads: bool = True) -> Steps[list[Note]]:
        """In the order of the text. Unless it `reads`, it passes over passages not yet read."""
        if is_another_language(layout.text):
            return []
        unread = set() if reads else self._measurer.unread(layout.passages)
        places = _places(layout)
        self._known = {place: self._known[place] for place in places if place in self._known}
        notes, uses = [], []
        for done, (place, (offset, _)) in enumerate(zip(places, layout.spans, strict=True)):
            if place not in self._known or done % _PASSAGES_IN_A_STEP == 0:
                yield Progress("Reading", done, len(places))
            if place.text not in unread:
                found = self._known.get(place) or (yield from quietly(self._find(place)))
                notes += [_as_typed(layout, offset, note) for note in found.notes]
                uses.append(found.uses + np.array([0, offset, offset]))
        if not unread:
            pets = pet_words(layout.text, uses, count_words(layout.text))
            notes += [_as_typed(layout, 0, note) for note in pets]
        return in_text_order(notes)

    def in_passage(self, layout: Layout, index: int, end: int | None = None) -> Steps[list[Note]]:
        """With `end`, as though it stopped there."""
        place = _places(layout)[index]
        if end is not None and end < len(place.text):
            place = _Place(place.text[:end], place.before, place.text.startswith("\n", end))
        found = self._known.get(place) or (yield from self._find(place))
        return [_as_typed(layout, layout.spans[index][0], note) for note in found.notes]

    def _find(self, place: _Place) -> Steps[_Found]:
        measurer, (text, before, ends_paragraph) = self._measurer, place
        notes = list[Note]()
        if judged := (yield from judge(measurer, measurer.passage(text), before)):
            sentences = yield from read_sentences(measurer, text)
            notes += yield from stock_phrases(measurer, judged)
            notes += overwritten_runs(judged, sentences)
            worn = worn_sentences(text, sentences, ends_paragraph)
            notes += [each for each in worn if not any(_says_it(note, each) for note in notes)]
            notes += fresh_phrases(judged, sentences, notes)
            notes += close_echoes(text, before)
        found = self._known[place] = _Found(notes, uses_in(text))
        return found


def _says_it(note: Note, other: Note) -> bool:
    """A second note on nearly the same words would only be in the way."""
    return min(note.end, other.end) - max(note.start, other.start) > _NEARLY_ALL * len(other.text)


def _places(layout: Layout) -> list[_Place]:
    return [
        _Place(*texts, layout.text[end : end + 1] != " ")
        for texts, (_, end) in zip(with_text_before(layout.passages), layout.spans, strict=True)
    ]


def _as_typed(layout: Layout, offset: int, note: Note) -> Note:
    start, end = layout.typed_span(offset + note.start, offset + note.end)
    return Note(note.kind, start, end, layout.typed[start:end], note.message)
