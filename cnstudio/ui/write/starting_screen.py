"""The draft alone, with room kept for what will stand around it, so that no line moves then."""

from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.ui.widgets.controls import row
from cnstudio.ui.write.drafts.open_draft import OpenDraft

USUAL_ZOOM = 100
_SIDEBAR_IN_LINES = 23  # so that it widens with the system's font
_HEADER_PADDING = 25


class SidebarFrame(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("right_panel")
        self.setFixedWidth(max(_SIDEBAR_IN_LINES * self.fontMetrics().height(), 380))


class StartingScreen(QWidget):
    def __init__(self, open_draft: OpenDraft) -> None:
        super().__init__()
        self._open_draft = open_draft
        open_draft.editor.set_zoom(open_draft.library.setting("zoom", USUAL_ZOOM))
        self._header = QWidget()
        self._header.setFixedHeight(self.fontMetrics().height() + _HEADER_PADDING)
        open_draft.column.insertWidget(open_draft.column.indexOf(open_draft.editor), self._header)
        self.setLayout(row(open_draft, SidebarFrame(), spacing=0))

    def release_draft(self) -> OpenDraft:
        self._header.setParent(self)
        return self._open_draft
