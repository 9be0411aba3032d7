"""The open draft: its editor, its saving, and the way to other drafts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cnstudio.drafts.library import Draft, Library, title
from cnstudio.errors import UserError
from cnstudio.files.documents import DOCUMENT_SUFFIXES, read_document, write_document
from cnstudio.ui.widgets import frame, label, message_box, tell
from cnstudio.ui.write.autosave import Autosave
from cnstudio.ui.write.editor import Editor, editor_text
from cnstudio.ui.write.wording import counted

_HEADER_REFRESH_MS = 200


class Desk(QWidget):
    edited = Signal()
    opened = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self.editor = Editor()
        self.autosave = Autosave(self, library, self._snapshot)
        self.drafts_menu = QMenu("&Drafts", self)
        self.drafts_menu.aboutToShow.connect(self._list_drafts)
        self.title_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.title_button.setMenu(self.drafts_menu)
        self.title_button.setAccessibleName("Switch draft")
        self.summary = label(kind="small")
        self.alert = frame("alert")
        self.alert_text = label(wrap=True)
        self._header = QTimer(self, singleShot=True, interval=_HEADER_REFRESH_MS)
        self._header.timeout.connect(self._refresh_header)
        self._lay_out()
        self.setFocusProxy(self.editor)

        self._show(library.latest())
        self.editor.textChanged.connect(self.autosave.note_edit)
        self.editor.textChanged.connect(self.edited)
        self.autosave.changed.connect(self._schedule_header)

    def new_draft(self) -> None:
        self._switch(self._library.create)

    def choose_file(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in DOCUMENT_SUFFIXES)
        chosen, _ = QFileDialog.getOpenFileName(self, "Open a text", "", f"Texts ({patterns})")
        if chosen:
            self.open_file(Path(chosen))

    def open_file(self, path: Path) -> None:
        """The file becomes a new draft. It is never written to, and the open draft is kept."""
        self._switch(lambda: self._library.create(editor_text(read_document(path)), path.stem))

    def save_copy(self) -> bool:
        chosen, _ = QFileDialog.getSaveFileName(self, "Save a copy", "draft.txt", "Text (*.txt)")
        if not chosen:
            return False
        try:
            write_document(Path(chosen), self.editor.text())
        except UserError as error:
            tell(self, str(error))
            return False
        return True

    def may_leave(self) -> bool:
        """Save, and if that fails let the writer decide what becomes of the text."""
        if self.autosave.flush():
            return True
        box = message_box(self, f"Your latest changes are not saved.\n\n{self.autosave.problem}")
        copy = box.addButton("Save a copy…", QMessageBox.ButtonRole.AcceptRole)
        discard = box.addButton("Discard the changes", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(copy)
        box.exec()
        return self.save_copy() if box.clickedButton() is copy else box.clickedButton() is discard

    def _switch(self, fetch: Callable[[], Draft]) -> None:
        if not self.may_leave():
            return
        try:
            self._show(fetch())
        except UserError as error:
            tell(self, str(error))

    def _show(self, draft: Draft) -> None:
        self._draft = draft
        self.editor.load(draft.body, draft.cursor)
        self.editor.setFocus()
        self._refresh_header()
        self.opened.emit()

    def _snapshot(self) -> Draft:
        return replace(
            self._draft, body=self.editor.text(), cursor=self.editor.textCursor().position()
        )

    def _list_drafts(self) -> None:
        self.autosave.flush()
        self.drafts_menu.clear()
        self.drafts_menu.addAction("New draft", self.new_draft)
        self.drafts_menu.addSeparator()
        for draft_id, name in self._library.titles():
            action = self.drafts_menu.addAction(_literal(name))
            action.setCheckable(True)
            action.setChecked(draft_id == self._draft.id)
            action.triggered.connect(partial(self._open_draft, draft_id))

    def _open_draft(self, draft_id: int, *_: object) -> None:
        self._switch(partial(self._library.open, draft_id))

    def _schedule_header(self) -> None:
        if not self._header.isActive():
            self._header.start()

    def _refresh_header(self) -> None:
        text, problem = self.editor.text(), self.autosave.problem
        self.title_button.setText(f"{_literal(title(self._draft.name, text))}  ▾")
        saving = "Not saved" if problem else "Saved" if self.autosave.saved else "Saving"
        self.summary.setText(f"{counted(self.editor.word_count(), 'word')}  ·  {saving}")
        self.alert_text.setText(f"{problem} Your text is still here, and saving keeps trying.")
        self.alert.setVisible(bool(problem))

    def _lay_out(self) -> None:
        rescue = QPushButton("Save a copy…")
        rescue.clicked.connect(self.save_copy)
        alert = QHBoxLayout(self.alert)
        alert.addWidget(self.alert_text, 1)
        alert.addWidget(rescue)
        header = QHBoxLayout()
        header.setContentsMargins(14, 8, 20, 0)
        header.addWidget(self.title_button)
        header.addStretch()
        header.addWidget(self.summary)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.alert)
        layout.addLayout(header)
        layout.addWidget(self.editor)


def _literal(text: str) -> str:
    """In a menu or on a button, Qt takes "&" for a shortcut and a tab for a second column."""
    return text.replace("&", "&&").replace("\t", " ")
