"""The open draft: its editor, its saving, and the way to other drafts and files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from cnstudio.errors import UserError
from cnstudio.files.documents import READABLE, read_document, write_document
from cnstudio.scoring.scores import MAX_CHARACTERS
from cnstudio.ui.widgets.controls import column, message_box, telling_failure
from cnstudio.ui.widgets.dialogs import ask_name, choose_file
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.write.drafts.autosave import Autosave
from cnstudio.ui.write.drafts.background_writer import BackgroundWriter
from cnstudio.ui.write.drafts.banner import Banner
from cnstudio.ui.write.text.editor import Editor
from cnstudio.write.drafts.library import Draft, Library, title

_EXPORT_KINDS = {".docx": "Word", ".txt": "Plain text", ".md": "Markdown"}


class OpenDraft(QWidget):
    opened = Signal()
    library_changed = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self.editor = Editor()
        self.autosave = Autosave(self, library, self._as_typed)
        self.background_writer = BackgroundWriter(self, library.storage)
        self.alert = Banner("Save a copy…", self.export)
        self.notice = Banner("Dismiss", lambda: self.announce(""))
        self.column = column(self)
        self.column.add(self.alert, self.notice, (self.editor, 1))
        self.setFocusProxy(self.editor)

        self.draft: Draft = library.latest()
        self._show(self.draft)
        self.announce(library.storage.recovery_notice)
        self.editor.textChanged.connect(self.autosave.note_edit)
        self.autosave.changed.connect(self._show_problem)
        self.autosave.changed.connect(self.background_writer.note_change)
        self.library_changed.connect(self.background_writer.note_change)
        self.background_writer.backup_failed.connect(self.announce)

    @property
    def measurements_file(self) -> Path:
        return self.library.measurements_file(self.draft.id)

    def title(self) -> str:
        return title(self.draft.name, self.editor.text())

    def announce(self, message: str) -> None:
        self.notice.say(message)

    def new_draft(self) -> None:
        self._switch(self.library.create)

    def switch_to(self, draft_id: int) -> None:
        if draft_id != self.draft.id:
            self._switch(lambda: self.library.open(draft_id))

    def duplicate(self, draft_id: int) -> None:
        self._switch(lambda: self.library.duplicate(draft_id))

    def rename(self, draft_id: int, suggestion: str) -> None:
        name = ask_name(self, "Name of the draft (leave empty to use its first words):", suggestion)
        if name is not None:
            with telling_failure(self):
                self.library.rename(draft_id, name)
                if draft_id == self.draft.id:
                    self.draft = replace(self.draft, name=name)
                self.library_changed.emit()

    def trash(self, draft_id: int) -> None:
        def trash_and_move_on() -> Draft:
            self.library.set_trashed(draft_id, True)
            return self.library.latest()

        if draft_id == self.draft.id:
            self._switch(trash_and_move_on)
            return
        with telling_failure(self):
            self.library.set_trashed(draft_id, True)
            self.library_changed.emit()

    def choose_file(self) -> None:
        if chosen := choose_file(self, "Open a text", "Texts", READABLE):
            self.open_file(chosen)

    def open_file(self, path: Path) -> None:
        """The file becomes a new draft. It is never written to, and the open draft is kept."""

        def read() -> Draft:
            text = read_document(path)
            if len(text) > MAX_CHARACTERS:
                raise UserError(
                    f"{path} is over the limit of {MAX_CHARACTERS:,} characters. "
                    "Split it into parts."
                )
            return self.library.create(text, path.stem.encode(errors="replace").decode())

        self._switch(read)

    def export(self) -> bool:
        if path := choose_destination(self, "Export the text", self.title(), _EXPORT_KINDS):
            with telling_failure(self):
                write_document(path, self.editor.text())
                self.announce(f"The text is in {path}.")
                return True
        return False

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
        return self.export() if box.clickedButton() is copy else box.clickedButton() is discard

    def shut(self) -> None:
        self.autosave.close()
        self.background_writer.close()

    def _switch(self, fetch: Callable[[], Draft]) -> None:
        if self.may_leave():
            with telling_failure(self):
                self._show(fetch())

    def _show(self, draft: Draft) -> None:
        self.draft = draft
        self.editor.load(draft.body, draft.cursor)
        self.autosave.start_afresh()
        self.editor.setFocus()
        self.opened.emit()
        self.library_changed.emit()

    def _as_typed(self) -> Draft:
        return replace(
            self.draft, body=self.editor.text(), cursor=self.editor.textCursor().position()
        )

    def _show_problem(self) -> None:
        problem = self.autosave.problem
        self.alert.say(
            problem
            and f"{problem} The last saved version is safe, your changes are still here, "
            "and saving keeps trying."
        )
