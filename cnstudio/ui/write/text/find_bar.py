"""Find and replace."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from cnstudio.reports.wording import counted
from cnstudio.text.search import search_pattern
from cnstudio.text.words import Span
from cnstudio.ui.widgets.controls import button, label, one_shot, row
from cnstudio.ui.widgets.theme import current_theme, translucent
from cnstudio.ui.write.text.editor import Editor

_REFRESH_MS = 200
_LONGEST_SUGGESTION = 80
_MATCHES_AT_A_TIME = 10_000  # a book has 80,000 of the first letter that is typed


class FindBar(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.query = QLineEdit(placeholderText="Find")
        self.replacement = QLineEdit(placeholderText="Replace with")
        self.match_case = QCheckBox("Match case")
        self.whole_words = QCheckBox("Whole words")
        self.tally = label(kind="small")
        self.replace_button = button("Replace", self.replace_one)
        self.replace_all_button = button("Replace all", self.replace_all)
        self._found: tuple[object, list[Span]] = (None, [])
        self._unfound: Iterator[Span] = iter(())
        self._replaced_in: object = None  # the text that Replace all left
        self._later = one_shot(self, _REFRESH_MS, self._refresh)
        self._find_on = one_shot(self, 1, self._find_here)
        self._lay_out()
        self.query.textEdited.connect(self._find_here)
        self.match_case.toggled.connect(self._find_here)
        self.whole_words.toggled.connect(self._find_here)
        editor.textChanged.connect(self.refresh_soon)
        editor.view_changed.connect(self.refresh_soon)
        self.hide()

    def open(self, query: str = "") -> None:
        selected = self._editor.text()[slice(*self._editor.selection())]
        if not query and len(selected) <= _LONGEST_SUGGESTION and selected.isprintable():
            query = selected
        self.query.setText(query or self.query.text())
        self.show()
        self.query.setFocus()
        self.query.selectAll()
        self._find_here()

    def dismiss(self) -> None:
        self.hide()
        self._find_on.stop()
        self._editor.highlight("find", [])
        self._editor.setFocus()

    def find_next(self, backwards: bool = False) -> None:
        start, end = self._editor.selection()
        self.show()
        self._select(bisect_left(self._matches(), (start if backwards else end,)) - backwards)

    def replace_one(self) -> None:
        """The first press only finds a match, unless one is selected."""
        if (selection := self._editor.selection()) in self._matches():
            self._editor.replace([(*selection, self.replacement.text())])
            self._editor.go_to(selection[0] + len(self.replacement.text()))
        self.find_next()

    def replace_all(self) -> None:
        if not self._editor.may_edit():
            return
        self._find_on.stop()
        matches = self._matches()
        self._editor.replace((*span, self.replacement.text()) for span in matches)
        self._replaced_in = self._editor.typed
        self.tally.setText(f"{len(matches):,} replaced")

    def refresh_soon(self) -> None:
        if self.isVisible():
            self._later.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.replacement.hasFocus():
            self.replace_one()
        else:
            self.find_next(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _matches(self) -> list[Span]:
        self._gather(None)
        return self._found[1]

    def _gather(self, most: int | None) -> bool:
        """Whether all have been found."""
        typed, query = self._editor.typed, self.query.text()
        pattern = search_pattern(
            query, match_case=self.match_case.isChecked(), whole_words=self.whole_words.isChecked()
        )
        if self._found[0] != (typed, pattern):
            matches = pattern.finditer(typed.text) if query else ()
            self._found, self._unfound = ((typed, pattern), []), (each.span() for each in matches)
        more = list(islice(self._unfound, most))
        self._found[1].extend(more)
        return len(more) != most

    def _find_here(self) -> None:
        if self._gather(_MATCHES_AT_A_TIME):
            self._select(bisect_left(self._matches(), self._editor.selection()[:1]))
        else:
            self._find_on.start()

    def _select(self, number: int) -> None:
        self._find_on.stop()
        self._replaced_in = None
        if matches := self._matches():
            start, end = matches[number % len(matches)]
            first, last = self._editor.visible_span()
            if first <= start and end < last:
                self._editor.setTextCursor(self._editor.cursor_over(start, end))
            else:
                self._editor.go_to(start, end)
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and not self._gather(_MATCHES_AT_A_TIME):
            self._later.start()
            return
        matches = self._matches() if self.isVisible() else []
        first, last = self._editor.visible_span()
        style = QTextCharFormat()
        style.setBackground(translucent(current_theme().text, 0.2))
        shown = matches[bisect_left(matches, (first,)) : bisect_left(matches, (last,))]
        self._editor.highlight("find", [(*span, style) for span in shown])
        if self._replaced_in is self._editor.typed:
            return
        if (selection := self._editor.selection()) in matches:
            self.tally.setText(f"{matches.index(selection) + 1:,} of {len(matches):,}")
        else:
            self.tally.setText(counted(len(matches), "place") if self.query.text() else "")

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(20, 6, 20, 6)
        for place, field in enumerate((self.query, self.replacement)):
            field.setAccessibleName(field.placeholderText())
            grid.addWidget(field, place, 0)
        previous = button("Previous", lambda: self.find_next(backwards=True))
        following, done = button("Next", self.find_next), button("Done", self.dismiss)
        grid.addLayout(row(previous, following, done), 0, 1)
        grid.addLayout(row(self.replace_button, self.replace_all_button), 1, 1)
        options = row(self.match_case, self.whole_words, None, self.tally, spacing=12)
        grid.addLayout(options, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        self.setTabOrder(self.query, self.replacement)
