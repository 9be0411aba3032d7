"""The library, beside the text: search, open, rename, duplicate and trash."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabBar,
)

from cnstudio.reports.wording import counted, moment
from cnstudio.temperature.store import delete_experiment
from cnstudio.ui.widgets.controls import button, column, label, one_shot, row, telling_failure
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.theme import current_theme
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.panes import SidePanel
from cnstudio.write.drafts.experiments import experiments_quoting
from cnstudio.write.drafts.library import Entry, Library
from cnstudio.write.drafts.recovery import damaged_files

_SEARCH_PAUSE_MS = 150
_REFRESH_MS = 1500
_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_Index = QModelIndex | QPersistentModelIndex


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        theme, metrics = current_theme(), option.fontMetrics
        if option.state & QStyle.StateFlag.State_Selected:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent if has_focus else theme.tint))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 6, 6)
        area = option.rect.adjusted(8, 7, -8, 0)
        for text, colour in ((index.data(), theme.text), (index.data(_DETAIL), theme.muted)):
            painter.setPen(QColor(colour))
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, Qt.TextFlag.TextSingleLine, shown)
            area.translate(0, metrics.height())


class DraftList(SidePanel):
    found = Signal(str)  # a draft was opened from a search for this

    def __init__(self, open_draft: OpenDraft) -> None:
        super().__init__("left_panel", lines=15, least=260)
        self._open_draft = open_draft
        self.entries: list[Entry] = []
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.search = QLineEdit(placeholderText="Search names and text")
        self.list = QListWidget()
        self.note = label(kind="muted", wrap=True)
        self._actions: dict[bool, list[QPushButton]] = {
            False: [
                self._button("Rename…", lambda entry: open_draft.rename(entry.id, entry.title)),
                self._button("Duplicate", lambda entry: open_draft.duplicate(entry.id)),
                self._button("Trash", lambda entry: open_draft.trash(entry.id)),
            ],
            True: [
                self._button("Put back", lambda entry: open_draft.switch_to(entry.id)),
                self._button("Delete for good…", self._delete),
            ],
        }
        self._lay_out()
        self._pause = one_shot(self, _SEARCH_PAUSE_MS, self.refresh)
        self._later = one_shot(self, _REFRESH_MS, self.refresh)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.tabs.currentChanged.connect(self.refresh)
        self.list.itemClicked.connect(self._open)
        self.list.itemActivated.connect(self._open)
        open_draft.library_changed.connect(self.refresh)
        open_draft.autosave.changed.connect(self._later.start)
        self.hide()

    @property
    def _in_trash(self) -> bool:
        return self.tabs.currentIndex() == 1

    def showEvent(self, event: QShowEvent) -> None:
        self._open_draft.autosave.flush()
        self.refresh()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return):
            self.refresh()
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        query, chosen = self.search.text().strip(), self._chosen()
        wanted = chosen.id if chosen and self.list.hasFocus() else self._open_draft.draft.id
        with telling_failure(self):
            self.entries = self._open_draft.library.entries(query, trashed=self._in_trash)
        self.list.clear()
        for entry in self.entries:
            item = QListWidgetItem(entry.title, self.list)
            item.setData(_DETAIL, entry.excerpt if query else moment(entry.modified))
        numbers = [entry.id for entry in self.entries]
        self.list.setCurrentRow(numbers.index(wanted) if wanted in numbers else 0)
        self.note.setText("No draft holds that." if query else "The trash is empty.")
        self.note.setVisible(not self.entries)
        for in_trash, buttons in self._actions.items():
            for each in buttons:
                each.setVisible(in_trash == self._in_trash)
                each.setEnabled(bool(self.entries))

    def _chosen(self) -> Entry | None:
        return self.entries[self.list.currentRow()] if self.list.currentRow() >= 0 else None

    def _button(self, text: str, act: Callable[[Entry], object]) -> QPushButton:
        return button(text, lambda: (entry := self._chosen()) and act(entry))

    def _open(self) -> None:
        if (entry := self._chosen()) and not self._in_trash:
            self._open_draft.switch_to(entry.id)
            if query := self.search.text().strip():
                self.found.emit(query)

    def _delete(self, entry: Entry) -> None:
        open_draft, library = self._open_draft, self._open_draft.library
        with telling_failure(self):
            experiments = experiments_quoting(library, entry.id)
            if not confirm(self, _deletion(entry, len(experiments), library), "Delete for good"):
                return
            for experiment in experiments:
                delete_experiment(experiment)
            open_draft.erased.emit({experiment.id for experiment in experiments})
            library.delete(entry.id)
            open_draft.editor.forget(entry.id)
            open_draft.library_changed.emit()

    def _lay_out(self) -> None:
        for name in ("Drafts", "Trash"):
            self.tabs.addTab(name)
        self.tabs.setAccessibleName("Drafts or trash")
        self.search.setAccessibleName("Search the drafts")
        self.list.setAccessibleName("Drafts")
        self.list.setItemDelegate(_TwoLines(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(self, (10, 8, 10, 10), spacing=8)
        layout.add(row(self.tabs, None, button("New", self._start_new)), self.search, self.note)
        layout.add(self.list, row(*self._actions[False], *self._actions[True]))

    def _start_new(self) -> None:
        self.search.clear()
        self.tabs.setCurrentIndex(0)
        self._open_draft.new_draft()


def _deletion(entry: Entry, experiments: int, library: Library) -> str:
    parts = [
        f"Delete “{entry.title}” and its snapshots, from the backups too? This cannot be undone."
    ]
    if experiments:
        parts.append(f"That also deletes {counted(experiments, 'experiment')} made from its text.")
    if source := library.sources.of(entry.id):
        parts.append(f"{source.path} is yours, and stays as it is.")
    if damaged := damaged_files(library.storage.path):
        listed = ", ".join(map(str, damaged))
        parts.append(f"What an earlier repair set aside may still hold the text: {listed}")
    return "\n\n".join(parts)
