"""How deeply a word or a sentence is shaded, on screen and in a report."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QColor

from cnstudio.ui.widgets.theme import Theme, translucent
from cnstudio.write.notes.results import SentenceMark, WordMark

# The probability under which each opacity applies. Three steps can be told apart; a scale cannot.
_WORD_STEPS = ((1e-5, 0.55), (1e-4, 0.32), (1e-3, 0.15))
_DEEPEST_SENTENCE = 0.3


def word_shade(word: WordMark, theme: Theme) -> QColor | None:
    """None for a word that is expected, or that earns no surprise."""
    opacity = next((opacity for under, opacity in _WORD_STEPS if word.probability < under), 0)
    is_shaded = opacity and word.is_word and word.has_context
    return translucent(theme.marker, opacity) if is_shaded else None


def sentence_shade(sentence: SentenceMark, theme: Theme) -> QColor:
    return translucent(theme.accent, _DEEPEST_SENTENCE * max(sentence.strength, 0.1))


def shaded_markup(text: str, words: Iterable[WordMark], theme: Theme) -> str:
    """HTML in which the text stays text."""
    pieces, written = [], 0
    for word in words:
        if (shade := word_shade(word, theme)) and word.start >= written:
            colour = f"rgba({shade.red()}, {shade.green()}, {shade.blue()}, {shade.alphaF():.2f})"
            pieces += [
                escape(text[written : word.start]),
                f'<span style="background-color: {colour}">',
                escape(text[word.start : word.end]),
                "</span>",
            ]
            written = word.end
    return "".join(pieces) + escape(text[written:])
