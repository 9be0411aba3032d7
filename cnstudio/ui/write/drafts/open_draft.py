"""The open draft: its editor, its saving, and the way to other drafts and files."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from cnstudio.errors import UserError
from cnstudio.files.documents import READABLE, write_document
from cnstudio.files.documents.left_out import list_left_out
from cnstudio.files.documents.styled import Styled
from cnstudio.locations import SAMPLE_STORY
from cnstudio.ui.widgets.controls import column, message_box, one_shot, telling_failure
from cnstudio.ui.widgets.dialogs import ask_name, choose_file, choose_folder, remember_folder
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.ui.write.drafts.autosave import Autosave
from cnstudio.ui.write.drafts.background_writer import BackgroundWriter
from cnstudio.ui.write.drafts.banner import Banner
from cnstudio.ui.write.drafts.link_bar import LinkBar
from cnstudio.ui.write.text.editor import Editor
from cnstudio.write.drafts.following import Follower
from cnstudio.write.drafts.library import Draft, Library, title
from cnstudio.write.drafts.opening import OpeningMark

_EXPORT_KINDS = {".docx": "Word", ".odt": "OpenDocument", ".txt": "Plain text", ".md": "Markdown"}
_OPENED_WITHIN_MS = 10_000
_PASSED_OVER = (
    "CN Studio stopped last time while it was opening “{}”, so it has started with a blank page. "
    "That draft is unchanged, under Drafts."
)


class OpenDraft(QWidget):
    opened = Signal()
    library_changed = Signal()
    erased = Signal(object)  # a draft has been deleted for good, with the experiments of these IDs
    _told = Signal(str)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self.editor = Editor()
        self.autosave = Autosave(self, library, self._as_typed)
        self.background_writer = BackgroundWriter(self, library.storage)
        self.alert = Banner("Save a copy…", self.export)
        self.notice = Banner("Dismiss", self._dismiss)
        self._is_news = False
        self.link = LinkBar(self.find_linked, self.detach)
        self.column = column(self)
        self.column.add(self.alert, self.notice, self.link, (self.editor, 1))
        self.setFocusProxy(self.editor)

        self._opening = OpeningMark(library)
        self._has_opened = one_shot(self, _OPENED_WITHIN_MS, self._opening.clear)
        self.draft, skipped = self._opening.first_draft()
        self._show(self.draft)
        stopped = _PASSED_OVER.format(title(skipped.name, skipped.body)) if skipped else ""
        self.announce(" ".join(filter(None, [library.storage.recovery_notice, stopped])))
        library.storage.tell = self._told.emit
        self._told.connect(self.announce, Qt.ConnectionType.QueuedConnection)
        self.link.saved.connect(self._take_from_file)
        self.editor.refused.connect(self.link.explain_read_only)
        self.editor.textChanged.connect(self._note_edit)
        self.autosave.changed.connect(self._show_problem)
        self.autosave.changed.connect(self.background_writer.note_change)
        self.library_changed.connect(self.background_writer.note_change)
        self.background_writer.backup_failed.connect(self.announce)

    @property
    def measurements_file(self) -> Path:
        return self.library.measurements_file(self.draft.id)

    def title(self) -> str:
        return title(self.draft.name, self.editor.text())

    def announce(self, message: str, *, is_news: bool = False) -> None:
        """News is of this draft, and goes with it. Anything else stays until it is dismissed."""
        self._is_news = is_news
        self.notice.say(message)

    def forget_news(self) -> None:
        if self._is_news:
            self.announce("")

    def new_draft(self) -> None:
        self._switch(self.library.create)

    def switch_to(self, draft_id: int) -> None:
        if draft_id != self.draft.id:
            self._switch(lambda: self.library.open(draft_id))

    def duplicate(self, draft_id: int) -> None:
        self._switch(lambda: waited_for(self, "Copying", partial(self.library.duplicate, draft_id)))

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

    def choose_file(self, *, link: bool = False) -> None:
        caption = "Link a file" if link else "Open a text"
        if chosen := choose_file(self, caption, "Texts", READABLE):
            self.open_file(chosen, link=link)

    def choose_folder(self) -> None:
        if chosen := choose_folder(self, "Link a folder of chapters"):
            remember_folder(chosen.parent)  # an export into it would become a chapter
            self.open_file(chosen, link=True)

    def open_file(self, path: Path, *, link: bool = False, title: str = "") -> None:
        """The file, or folder, becomes a draft. It is never written to."""

        def read() -> Draft:
            text, left_out = waited_for(self, "Reading", Follower(path).read)
            take_in = partial(
                self.library.sources.take_in, path.absolute(), text, link=link, title=title
            )
            draft_id = waited_for(self, "Reading", take_in)
            if listed := list_left_out(left_out):
                news = f"{path.name} is unchanged. Its draft leaves out: {listed}."
                self.announce(news, is_news=True)
            return self.library.open(draft_id)

        self._switch(read)

    def open_sample(self) -> None:
        self.open_file(SAMPLE_STORY, title="The Lighthouse Bees (a sample)")

    def find_linked(self) -> None:
        if was := self.link.path:
            if was.suffix.lower() in READABLE:
                path = choose_file(self, f"Find {was.name}", "Texts", READABLE)
            else:
                path = choose_folder(self, f"Find {was.name}")
            if path:
                with telling_failure(self):
                    self._take_from_file(
                        path, waited_for(self, "Reading", Follower(path).read).text
                    )
                    self._follow(path)

    def detach(self) -> None:
        with telling_failure(self):
            self.library.sources.detach(self.draft.id)
            self._follow(None)
            self.editor.setFocus()

    def destination(self, caption: str, ending: str, kinds: Mapping[str, str]) -> Path | None:
        """Where to write something of this draft: never over a file that any draft came from."""
        originals = []
        with suppress(UserError):  # a copy is most wanted when the library fails
            originals = [source.path for source in self.library.sources.all()]
        return choose_destination(self, caption, f"{self.title()} {ending}", kinds, originals)

    def export(self) -> bool:
        if path := self.destination("Export the text", "(from CN Studio)", _EXPORT_KINDS):
            with telling_failure(self):
                text = self.editor.styled()
                waited_for(self, "Exporting", partial(write_document, path, text))
                is_plain = text.emphasis and path.suffix.lower() == ".txt"
                lost = " Plain text has no italics or bold." if is_plain else ""
                self.announce(f"The text is in {path}.{lost}", is_news=True)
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
        self._follow(None)
        self._has_opened.stop()
        self._opening.clear()
        self.autosave.close()
        self.background_writer.close()

    def _dismiss(self) -> None:
        self.editor.setFocus()  # or the next key would press whichever button comes next
        self.announce("")

    def _switch(self, fetch: Callable[[], Draft]) -> None:
        if self.may_leave():
            self.forget_news()
            with telling_failure(self):
                self._show(fetch())

    def _show(self, draft: Draft) -> None:
        source = self.library.sources.of(draft.id)
        self._opening.set()
        self._has_opened.start()
        self.draft = draft
        self.editor.load(draft.id, draft.styled, draft.cursor)
        self._follow(source.path if source and source.is_linked else None)
        self.autosave.start_afresh()
        self.editor.setFocus()
        self.opened.emit()
        self.library_changed.emit()

    def _follow(self, path: Path | None) -> None:
        self.link.follow(path, self.editor.text())
        self.editor.set_read_only(bool(path))

    def _take_from_file(self, path: Path, text: Styled) -> None:
        self.autosave.flush()  # or a save of the older text could come after
        is_new = text != self.draft.styled
        with suppress(UserError):  # the save that follows fails too, says why, and keeps trying
            self.library.sources.follow(self.draft.id, path.absolute(), text)
        if is_new:
            self.draft = replace(self.draft, body=text.text, emphasis=text.emphasis)
            start = self.editor.change_to(text)
            first, last = self.editor.visible_span()
            if first <= start < last:
                self.editor.setTextCursor(self.editor.cursor_over(start, start))
            else:
                self.editor.go_to(start)
            self.library_changed.emit()

    def _note_edit(self) -> None:
        if (
            self._has_opened.isActive() and not self.link.path
        ):  # a draft that is typed in has opened
            self._has_opened.stop()
            self._opening.clear()
        self.autosave.note_edit()

    def _as_typed(self) -> Draft:
        text = self.draft.styled if self.link.path else self.editor.styled()
        cursor = self.editor.textCursor().position()
        return replace(self.draft, body=text.text, emphasis=text.emphasis, cursor=cursor)

    def _show_problem(self) -> None:
        problem = self.autosave.problem
        self.alert.say(
            problem and f"{problem} Your changes are still here, and saving keeps trying."
        )
