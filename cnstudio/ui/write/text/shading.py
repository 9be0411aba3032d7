"""How deeply a word or a sentence is shaded in the editor."""

from PySide6.QtGui import QColor

from cnstudio.ui.widgets.theme import Theme, translucent
from cnstudio.write.notes.results import SentenceMark, WordMark

_DEEPEST_SENTENCE = 0.3


def word_shade(word: WordMark, theme: Theme) -> QColor | None:
    return translucent(theme.marker, word.opacity) if word.opacity else None


def sentence_shade(sentence: SentenceMark, theme: Theme) -> QColor:
    return translucent(theme.accent, _DEEPEST_SENTENCE * max(sentence.strength, 0.1))
