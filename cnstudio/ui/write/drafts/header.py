"""The line above the text: the draft's name, its length, and whether it is saved."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QStyleOptionToolButton, QToolButton, QWidget

from cnstudio.reports.wording import counted
from cnstudio.ui.widgets.controls import action_button, label, one_shot, row
from cnstudio.ui.write.drafts.open_draft import OpenDraft

_REFRESH_MS = 200
_COUNTING_SECONDS = 0.008  # at a time, as a book takes half a second
_TITLE_MARGINS = 14


class _Title(QToolButton):
    def initStyleOption(self, option: QStyleOptionToolButton) -> None:
        """Qt would cut the middle out of a long one."""
        super().initStyleOption(option)
        room, flags = self.width() - _TITLE_MARGINS, Qt.TextFlag.TextShowMnemonic
        option.text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, room, flags
        )


class Header(QWidget):
    def __init__(self, open_draft: OpenDraft, first: QAction, last: QAction) -> None:
        super().__init__()
        self._open_draft = open_draft
        self.title = _Title()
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
        self._count_on = one_shot(self, 1, self._refresh)
        open_draft.autosave.changed.connect(self._later.start_if_idle)
        open_draft.editor.selectionChanged.connect(self._later.start_if_idle)
        open_draft.library_changed.connect(self._refresh)
        self._refresh()

    def rename(self) -> None:
        draft = self._open_draft.draft
        self._open_draft.rename(draft.id, draft.name or self._open_draft.title())

    def _refresh(self) -> None:
        autosave = self._open_draft.autosave
        # On a button, Qt takes "&" for a shortcut.
        self.title.setText(self._open_draft.title().replace("&", "&&").replace("\t", " "))
        saving = "Not saved" if autosave.problem else "Saved" if autosave.saved else "Saving"
        editor = self._open_draft.editor
        selected = editor.text()[slice(*editor.selection())]
        if counts := editor.word_counts.of(selected, editor.text(), seconds=_COUNTING_SECONDS):
            part = f"{counts[0]:,} of " if selected else ""
            self.summary.setText(f"{part}{counted(counts[1], 'word')}  ·  {saving}")
        else:
            self.summary.setText(f"Counting…  ·  {saving}")
            self._count_on.start()
