"""The slim column of screens on the left."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QSizePolicy, QToolButton, QVBoxLayout

from cnstudio.ui.widgets.theme import current_theme, icon


class Rail(QFrame):
    chosen = Signal(int)

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(self.chosen)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 8, 6, 8)
        for index, name in enumerate(names):
            button = QToolButton()
            button.setText(name)
            button.setCheckable(True)
            button.setChecked(index == 0)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(22, 22))
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self.buttons.addButton(button, index)
            layout.addWidget(button)
        layout.addStretch()
        self._draw_icons()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._colour != current_theme().muted:
            self._draw_icons()

    def _draw_icons(self) -> None:
        self._colour = current_theme().muted
        for button in self.findChildren(QToolButton):
            button.setIcon(icon(button.text().lower().replace(" ", "-"), self._colour))
