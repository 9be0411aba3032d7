"""The sentence at the cursor, ahead of its passage. The texts are model-written."""

import pytest

from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.write.notes.edited_sentence import edited_sentence
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.marks import mark_text
from cnstudio.write.notes.results import FAULTS

BEFORE = "😀 Ines opened the shed. She went white. The goat had eaten the tax return, and a sock."
AFTER = BEFORE.replace("white", "white as a sheet")


@pytest.fixture
def unread(models):
    return Measurer(models, Cache())


def at(measurer, text, cursor):
    return finish(edited_sentence(measurer, NoteFinder(measurer), Layout(text, measurer), cursor))


def marks_of(measurer, text):
    return finish(mark_text(measurer, Layout(text, measurer), 0, len(text)))


def test_it_gets_the_marks_and_notes_that_the_whole_passage_gives_it(unread):
    earlier = marks_of(unread, BEFORE)
    edited = at(unread, AFTER, AFTER.index(". The goat"))
    assert AFTER[edited.start : edited.end] == "She went white as a sheet."
    assert unread.unread(unread.passages(AFTER)) == {AFTER}

    whole = marks_of(unread, AFTER).words
    own = [word for word in whole if edited.start <= word.start < edited.end]
    assert [word[:2] for word in edited.marks.words] == [word[:2] for word in own]
    expected = pytest.approx([word.probability for word in own], rel=1e-4)
    assert [word.probability for word in edited.marks.words] == expected
    notes = finish(NoteFinder(unread).steps(Layout(AFTER, unread)))
    assert edited.notes == [note for note in notes if note.kind in FAULTS]
    assert edited.notes[0].text.endswith("white as a sheet")
    moved = earlier.after(edited, len(AFTER) - len(BEFORE)).words
    assert sorted(word[:2] for word in moved) == [word[:2] for word in whole]


@pytest.mark.parametrize("text", ["", "Ines opened the sh", AFTER])
def test_typing_at_the_end_is_given_no_further_work(unread, text):
    assert at(unread, text, len(text)) is None
