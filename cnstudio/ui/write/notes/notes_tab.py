"""The notes as a list, and the ways to step through them, filter them and dismiss them."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from cnstudio.reports.wording import counted
from cnstudio.ui.widgets.controls import action_button, column, label, one_shot, row
from cnstudio.ui.write.notes.live_notes import LiveNotes
from cnstudio.ui.write.notes.note_list import NoteList
from cnstudio.ui.write.text.editor import Editor
from cnstudio.write.explanations import KINDS, NO_NOTES
from cnstudio.write.notes.results import Note

_CURSOR_REST_MS = 100
_NOT_YET = "Notes appear here as you write: what an editor might query, and what is worth keeping."
_ALL_HIDDEN = "Every note is dismissed or filtered out. Show brings them back."
_FEWEST_WORDS = 30  # before it is news that there is nothing to query


class NotesTab(QWidget):
    def __init__(self, editor: Editor, notes: LiveNotes) -> None:
        super().__init__()
        self._editor = editor
        self._notes = notes
        self.list = NoteList()
        self.count = label(kind="small")
        self.nothing = label(kind="muted", wrap=True)
        self.next = self._action("Next n&ote", "Next", "Ctrl+J", lambda: self._step(1))
        self.previous = self._action(
            "Previous not&e", "Back", "Ctrl+Shift+J", lambda: self._step(-1)
        )
        self.dismiss = self._action("&Dismiss the note", "Dismiss", "Ctrl+D", self._dismiss)
        self.bring_back = QAction("Bring back the dismissed notes", self)
        self.bring_back.triggered.connect(notes.bring_back)
        delete = QAction(self.list)
        delete.setShortcut(QKeySequence.StandardKey.Delete)
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        delete.triggered.connect(self._dismiss)
        self.list.addAction(delete)
        self._lay_out()

        self._rest = one_shot(self, _CURSOR_REST_MS, self._follow_unless_typing)
        editor.cursorPositionChanged.connect(self._rest.start)
        self.list.selectionModel().currentChanged.connect(self._go_to)
        self.list.activated.connect(lambda: editor.setFocus())
        self.list.clicked.connect(self._go_to)
        self.list.clicked.connect(lambda: editor.setFocus())
        notes.changed.connect(self._show_notes)
        self._show_notes()

    def _action(self, text: str, short: str, keys: str, act: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.setIconText(short)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{text.replace('&', '')} ({keys})")
        action.triggered.connect(lambda: act())
        return action

    def _show_notes(self) -> None:
        notes = self._notes
        self.list.show_notes(notes.shown)
        counts = Counter(note.kind for note in notes.all)
        for kind, switch in notes.switches.items():
            switch.setText(f"{KINDS[kind]} ({counts[kind]:,})")
        self.bring_back.setEnabled(bool(notes.dismissed))
        self.count.setText(counted(len(notes.shown), "note") if notes.shown else "")
        if not notes.shown:
            words = self._editor.text().split(maxsplit=_FEWEST_WORDS)
            is_read = notes.are_known and len(words) >= _FEWEST_WORDS
            self.nothing.setText(_ALL_HIDDEN if notes.all else NO_NOTES if is_read else _NOT_YET)
        self.nothing.setVisible(not notes.shown)
        self._follow_cursor()

    def _placed(self) -> list[tuple[int, Note]]:
        """Each row's note, where its words are now."""
        places = self._notes.placed(self.list.notes)
        return [(row, note) for row, note in enumerate(places) if note]

    def at_cursor(self) -> int | None:
        """The row of the note that is selected, or else of the shortest around the cursor."""
        start, end = self._editor.selection()
        chosen = self.list.currentIndex().row()
        around = [
            (note.end - note.start, row != chosen, row)
            for row, note in self._placed()
            if note.start <= start and end <= note.end
        ]
        return min(around)[2] if around else None

    def _follow_unless_typing(self) -> None:
        """Placing a book's notes afresh would delay the next key, and new ones are on their way."""
        if self._notes.is_current:
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        row = self.at_cursor()
        with QSignalBlocker(self.list.selectionModel()):
            self.list.choose(row)
        if row is not None:
            self.list.scrollTo(self.list.currentIndex())
        self.list.viewport().update()

    def _step(self, by: int) -> None:
        """On from the cursor, and round again from the end."""
        start, end = self._editor.selection()
        here = (start, -end, self.at_cursor() if end > start else None)
        places = [(note.start, -note.end, row) for row, note in self._placed()][::by]
        if not places:
            return
        if here in places:
            row = places[(places.index(here) + 1) % len(places)][2]
        else:
            onward = (each for each in places if (each[0] >= start) == (by > 0))
            row = next(onward, places[0])[2]
        self.list.choose(row)
        self._go_to(self.list.currentIndex())

    def _go_to(self, index: QModelIndex) -> None:
        if index.isValid() and (note := self._notes.placed([self.list.notes[index.row()]])[0]):
            start, end = self._editor.visible_span()
            if start <= note.start and note.end <= end:  # so that the page does not jump
                self._editor.setTextCursor(self._editor.cursor_over(note.start, note.end))
            else:
                self._editor.go_to(note.start, note.end)

    def _dismiss(self) -> None:
        if (row := self.at_cursor()) is not None:
            self._notes.dismiss(self.list.notes[row])
            if self.list.hasFocus():
                self._step(1)

    def _lay_out(self) -> None:
        menu = QMenu(self)
        menu.addActions(list(self._notes.switches.values()))
        menu.addSeparator()
        menu.addAction(self.bring_back)
        show = QToolButton()
        show.setText("Show ▾")
        show.setAccessibleName("Which notes to show")
        show.setMenu(menu)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        buttons = map(action_button, (self.previous, self.next, self.dismiss))
        tools = row(self.count, show, None, *buttons, margins=(6, 0, 0, 0), spacing=2)
        self.nothing.setContentsMargins(6, 8, 6, 0)
        column(self, (0, 4, 0, 0), spacing=2).add(tools, self.nothing, (self.list, 1))
