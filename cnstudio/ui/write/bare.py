"""The draft alone, with room kept for what will stand around it, so that no line moves then."""

from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.ui.widgets import row
from cnstudio.ui.write.drafts.desk import Desk

USUAL_ZOOM = 100
_SIDE_IN_LINES = 23  # so that it widens with the system's font
_HEADER_PADDING = 25


class SideFrame(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(max(_SIDE_IN_LINES * self.fontMetrics().height(), 380))


class BareScreen(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        desk.editor.set_zoom(desk.library.setting("zoom", USUAL_ZOOM))
        self._header = QWidget()
        self._header.setFixedHeight(self.fontMetrics().height() + _HEADER_PADDING)
        desk.column.insertWidget(desk.column.indexOf(desk.editor), self._header)
        layout = row(desk, SideFrame())
        layout.setSpacing(0)
        self.setLayout(layout)

    def give_up_desk(self) -> Desk:
        self._header.setParent(self)
        return self._desk
