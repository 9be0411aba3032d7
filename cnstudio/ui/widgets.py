"""Small parts that several screens use. Whatever they show is plain text, never markup."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QMessageBox, QScrollArea, QWidget


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """`kind` picks a style from the theme."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("kind", kind)
    widget.setWordWrap(wrap)
    return widget


def set_stale(widget: QLabel, stale: bool) -> None:
    if bool(widget.property("stale")) != stale:
        widget.setProperty("stale", stale)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def frame(name: str) -> QFrame:
    """`name` picks a style from the theme."""
    widget = QFrame()
    widget.setObjectName(name)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("CN Studio")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget, text: str) -> None:
    box = message_box(parent, text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
