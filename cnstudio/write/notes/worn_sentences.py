"""Sentences that are like those which editors changed, by a linear model on their BERT vectors."""

from collections.abc import Sequence

from cnstudio.scoring.guard.style import STOCK, WORN
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.sentences import Sentence

_WORN, _WORN_IF_CLOSING = 0.155, 0.065  # editors cut a paragraph's last sentence more readily
_SENTENCES_TO_CLOSE = 3
_FEWEST_WORDS = 5
_LENGTHS_OF_A_SAYING, _SAYING = range(3, 11), 0.14


def worn_sentences(
    text: str, sentences: Sequence[Sentence], ends_paragraph: bool, noted: Sequence[Note]
) -> list[Note]:
    notes, so_far = [], 0
    for sentence in sentences:
        start, end, so_far = sentence.start, sentence.end, so_far + 1
        is_last = text.startswith("\n\n", end) or (end == len(text) and ends_paragraph)
        closes = is_last and so_far >= _SENTENCES_TO_CLOSE
        so_far *= not is_last
        is_noted = any(note.overlaps(start, end) for note in noted)
        if why := _why(sentence, closes=closes, is_noted=is_noted):
            notes.append(Note(Kind.WORN_SENTENCE, start, end, text[start:end], why))
    return notes


def _why(sentence: Sentence, *, closes: bool, is_noted: bool) -> str | None:
    worn = sentence.style(WORN) if sentence.words >= _FEWEST_WORDS else 0
    if closes and worn > _WORN_IF_CLOSING:
        return "Editors often cut a closing line like this one. Does the paragraph need it?"
    if worn > _WORN:
        return "Editors often cut or rewrite sentences like this. Could it be more exact?"
    # The language model is small, and does not know every saying.
    if not is_noted and sentence.words in _LENGTHS_OF_A_SAYING and sentence.style(STOCK) > _SAYING:
        return "This sounds like something that is often said. What is true of this moment alone?"
    return None
