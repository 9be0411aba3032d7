"""The line above the text: the draft's name, its length, and whether it is saved."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from cnstudio.ui.widgets import action_button, label, one_shot, row
from cnstudio.ui.wording import counted
from cnstudio.ui.write.drafts.desk import Desk

_REFRESH_MS = 200


class Header(QWidget):
    def __init__(self, desk: Desk, first: QAction, last: QAction) -> None:
        super().__init__()
        self._desk = desk
        self.title = QToolButton()
        self.title.setToolTip("Rename this draft")
        self.title.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title.setMinimumWidth(60)
        self.title.clicked.connect(self.rename)
        self.summary = label(kind="small")
        ends = action_button(first), action_button(last)
        self.setLayout(
            row(ends[0], self.title, None, self.summary, ends[1], margins=(14, 8, 14, 0))
        )
        self._later = one_shot(self, _REFRESH_MS, self._refresh)
        desk.autosave.changed.connect(self._refresh_soon)
        desk.editor.selectionChanged.connect(self._refresh_soon)
        desk.library_changed.connect(self._refresh)
        self._refresh()

    def rename(self) -> None:
        self._desk.rename(self._desk.draft.id, self._desk.draft.name or self._desk.title())

    def _refresh_soon(self) -> None:
        if not self._later.isActive():
            self._later.start()

    def _refresh(self) -> None:
        autosave = self._desk.autosave
        # On a button, Qt takes "&" for a shortcut.
        self.title.setText(self._desk.title().replace("&", "&&").replace("\t", " "))
        saving = "Not saved" if autosave.problem else "Saved" if autosave.saved else "Saving"
        editor = self._desk.editor
        selected = editor.text()[slice(*editor.selection())]
        part = f"{count_words(normalise(selected).text):,} of " if selected else ""
        self.summary.setText(f"{part}{counted(editor.word_count(), 'word')}  ·  {saving}")
