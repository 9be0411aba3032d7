"""Spelling mistakes, marked in the part of the draft that is in view."""

from functools import partial

from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QAction, QColor, QTextCharFormat
from PySide6.QtWidgets import QInputDialog, QMenu

from cnstudio.ui.widgets.controls import one_shot, telling_failure
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.preferences import Options
from cnstudio.write.spelling import LANGUAGES, Speller, without_possessive

_PAUSE_MS = 350
_BETWEEN_DICTIONARIES_MS = 20
_EITHER, _OFF = "either", "off"
_RED = "#d9453c"  # as every word processor has it, and clear on both themes


class Spelling(QObject):
    def __init__(self, open_draft: OpenDraft) -> None:
        super().__init__(open_draft)
        self._open_draft = open_draft
        self._editor = editor = open_draft.editor
        self._speller: Speller | None = None
        self._own_words = open_draft.library.own_words()
        self._is_shown = True
        self._typed_at: int | None = None
        self._pause = one_shot(self, _PAUSE_MS, self._load_or_refresh)
        self._load_on = one_shot(self, _BETWEEN_DICTIONARIES_MS, self._load_or_refresh)
        titles = {_EITHER: "US or UK English", **LANGUAGES, _OFF: "Off"}
        self.language = Options(open_draft, "spelling", titles, _EITHER)
        self.language.chosen.connect(self._start_afresh)
        editor.textChanged.connect(self._note_edit)
        for signal in (editor.view_changed, editor.cursorPositionChanged, open_draft.opened):
            signal.connect(self._pause.start)
        self._pause.start()

    def set_shown(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self.refresh()

    def refresh(self) -> None:
        """A word that is still being typed is no mistake yet."""
        editor, style = self._editor, QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(QColor(_RED))
        is_typing = self._typed_at == editor.textCursor().position()
        typing_at = editor.selection()[1] if is_typing else None
        speller = self._current() if self._is_shown and editor.text() else None
        spans = speller.mistakes(editor.text(), *editor.visible_span()) if speller else ()
        editor.highlight("spelling", ((a, b, style) for a, b in spans if b != typing_at))

    def offers(self, menu: QMenu) -> list[QAction]:
        """Corrections for the word at the cursor, if it is misspelt."""
        editor, speller = self._editor, self._current()
        text, at = editor.text(), editor.selection()[0]
        if not speller or not (span := next(speller.mistakes(text, at, at), None)):
            return []
        word, actions = text[slice(*span)], []
        for suggestion in speller.suggestions(word):
            actions.append(action := QAction(suggestion.replace("&", "&&"), menu))
            action.setEnabled(not editor.isReadOnly())
            action.triggered.connect(partial(self._correct, span, suggestion))
        word = without_possessive(word)
        actions.append(action := QAction(f"Add “{word}” to my dictionary", menu))
        action.triggered.connect(lambda: self._keep({*self._own_words, word}))
        return actions

    def edit_dictionary(self) -> None:
        listed = "\n".join(sorted(self._own_words, key=str.casefold))
        question = "Words that are never marked as misspelt, one on each line:"
        text, agreed = QInputDialog.getMultiLineText(
            self._editor, "My dictionary", question, listed
        )
        if agreed:
            self._keep(set(text.split()))

    def _correct(self, span: tuple[int, int], word: str, _: bool = False) -> None:
        self._editor.replace([(*span, word)])

    def _keep(self, words: set[str]) -> None:
        self._own_words = words
        with telling_failure(self._open_draft):
            self._open_draft.library.set_own_words(words)
        self._start_afresh()

    def _current(self) -> Speller | None:
        if not self._speller and self.language.value != _OFF:
            if self.language.value == _EITHER:
                usual = "en_GB" if _writes_british(QLocale.system()) else "en_US"
                self._speller = Speller(usual, self._own_words, list(LANGUAGES.keys() - {usual}))
            else:
                self._speller = Speller(self.language.value, self._own_words)
        return self._speller

    def _load_or_refresh(self) -> None:
        """Keys get their turn between the dictionaries, which are slow to load."""
        if self._editor.text() and (speller := self._current()) and speller.load_next():
            self._load_on.start()
        else:
            self.refresh()

    def _start_afresh(self) -> None:
        self._speller = None
        self.refresh()

    def _note_edit(self) -> None:
        self._typed_at = self._editor.textCursor().position()
        self._pause.start()


def _writes_british(locale: QLocale) -> bool:
    american = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Philippines)
    return locale.language() == QLocale.Language.English and locale.territory() not in american
