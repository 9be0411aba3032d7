"""Small parts that several screens use. Whatever they show is plain text, never markup."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from cnstudio.errors import UserError

_CELL_PADDING = 16
# None is a gap that stretches. A pair gives a part its share of the spare room.
_Part = QWidget | QLayout | None | tuple[QWidget | QLayout | None, int]


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """`kind` picks a style from the theme."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("kind", kind)
    return widget


class Notice(QLabel):
    """A message that takes no room while there is none."""

    def __init__(self, kind: str = "problem") -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.hide()

    def say(self, message: object = "") -> None:
        self.setText(str(message))
        self.setVisible(bool(self.text()))

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.say()
        try:
            yield
        except UserError as error:
            self.say(error)


def set_stale(widget: QLabel, stale: bool) -> None:
    set_style_flag(widget, "stale", stale)


def set_style_flag(widget: QLabel, name: str, value: bool) -> None:
    if bool(widget.property(name)) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def frame(name: str) -> QFrame:
    """`name` picks a style from the theme."""
    widget = QFrame()
    widget.setObjectName(name)
    return widget


def left_panel(owner: QWidget, lines: int, *parts: _Part) -> QFrame:
    """A screen's list, as wide as so many of its lines are high."""
    panel = frame("left_panel")
    panel.setFixedWidth(lines * owner.fontMetrics().height())
    column(panel, (10, 12, 10, 10), spacing=8).add(*parts)
    return panel


def tooltip(*lines: str) -> str:
    """Qt would otherwise guess whether a tooltip is markup."""
    return f"<p style='white-space: pre-wrap'>{'<br>'.join(map(html.escape, lines))}</p>"


def button(text: str, on_click: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.clicked.connect(lambda: on_click())
    return widget


def primary_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    widget = button(text, on_click)
    widget.setObjectName("primary")
    return widget


def action_button(action: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys in the text
    return widget


def row(*parts: _Part, margins: Sequence[int] = (0, 0, 0, 0), spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    _add_parts(layout, parts)
    return layout


class Column(QVBoxLayout):
    def add(self, *parts: _Part) -> None:
        _add_parts(self, parts)


def column(owner: QWidget, margins: Sequence[int] = (0, 0, 0, 0), spacing: int = 0) -> Column:
    layout = Column(owner)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    return layout


def _add_parts(layout: QBoxLayout, parts: Sequence[_Part]) -> None:
    for each in parts:
        part, stretch = each if isinstance(each, tuple) else (each, 1 if each is None else 0)
        if part is None:
            layout.addStretch(stretch)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


class OneShot(QTimer):
    def start_if_idle(self) -> None:
        """Unlike `start`, which steady typing would put off for ever."""
        if not self.isActive():
            self.start()


def one_shot(owner: QObject, milliseconds: int, on_timeout: Callable[[], object]) -> OneShot:
    timer = OneShot(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(on_timeout)
    return timer


class Choice(QWidget):
    """A drop-down list with its title."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = QComboBox()
        self.box.setAccessibleName(title)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.box.setMaximumWidth(12 * self.fontMetrics().height())
        self._values: list[Any] = []
        self.setLayout(row(label(title, "muted"), self.box))

    @property
    def value(self) -> Any:
        return self._values[self.box.currentIndex()] if self._values else None

    def offer(self, options: Mapping[str, Any], chosen: Any = None) -> None:
        self._values = list(options.values())
        self.box.clear()
        self.box.addItems(list(options))
        self.choose(chosen)

    def choose(self, value: Any) -> None:
        if value in self._values:
            self.box.setCurrentIndex(self._values.index(value))


class _Wrapping(QStyledItemDelegate):
    """A tree asks for a row's height without saying how wide the column is."""

    def __init__(self, table: QTreeWidget) -> None:
        super().__init__(table)
        self._table = table

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        size, metrics = super().sizeHint(option, index), option.fontMetrics
        room = self._table.columnWidth(0) - _CELL_PADDING
        wrapped = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, index.data() or "")
        return QSize(size.width(), size.height() + wrapped.height() - metrics.height())


class SummaryTable(QTreeWidget):
    """A column of names, and then columns of figures."""

    def __init__(self, name: str, headers: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headers))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._rows: list[Sequence[str]] = []
        self._align(self.headerItem())

    def wrap_names(self) -> None:
        """A name that is too long for its column then takes more lines."""
        self.setUniformRowHeights(False)
        self.setWordWrap(True)
        self.setItemDelegateForColumn(0, _Wrapping(self))
        self.header().sectionResized.connect(self.scheduleDelayedItemsLayout)

    def current_row(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def choose(self, number: int) -> None:
        self.setCurrentIndex(self.model().index(number, 0))

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """Touches only the rows that changed, which keeps the scroll and the current row."""
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for number, cells in enumerate(rows):
            if self._rows[number : number + 1] != [cells]:
                item = self.topLevelItem(number) or self._align(QTreeWidgetItem(self))
                item.setToolTip(0, tooltip(cells[0]))
                for place, cell in enumerate(cells):
                    item.setText(place, cell)
        self._rows = list(rows)

    def _align(self, item: QTreeWidgetItem) -> QTreeWidgetItem:
        for place in range(1, self.columnCount()):
            item.setTextAlignment(
                place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
        return item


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


@contextmanager
def telling_failure(parent: QWidget) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        tell(parent, str(error))
