"""The draft alone, with room kept for what will stand around it, so that no line moves then."""

from PySide6.QtWidgets import QWidget

from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.panes import Panes, SidePanel
from cnstudio.ui.write.preferences import apply_look

_HEADER_PADDING = 25


class SidebarFrame(SidePanel):
    def __init__(self) -> None:
        super().__init__("right_panel", lines=23, least=380)


class StartingScreen(Panes):
    def __init__(self, open_draft: OpenDraft) -> None:
        super().__init__()
        self._open_draft = open_draft
        apply_look(open_draft)
        self._header = QWidget()
        self._header.setFixedHeight(self.fontMetrics().height() + _HEADER_PADDING)
        open_draft.column.insertWidget(open_draft.column.indexOf(open_draft.editor), self._header)
        self.arrange(None, open_draft, SidebarFrame())

    def release_draft(self) -> OpenDraft:
        self._header.setParent(self)
        return self._open_draft
