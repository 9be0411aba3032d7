"""A message above the text, which does not interrupt typing."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from cnstudio.ui.widgets.controls import button, label


class Banner(QFrame):
    def __init__(self, action: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("alert")
        self.message = label(wrap=True)
        self.button = button(action, on_click)
        self.message.setMinimumWidth(1)  # a long path must not widen the window
        layout = QHBoxLayout(self)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.button)
        self.hide()

    def say(self, message: str) -> None:
        """With no message, it is hidden."""
        self.message.setText(message)
        self.setVisible(bool(message))
