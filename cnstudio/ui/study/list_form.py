"""A list of a protocol's parts, and a form for the chosen one."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from cnstudio.study.protocol.definition import Part
from cnstudio.ui.study.forms import InputForm
from cnstudio.ui.study.protocol_values import as_values
from cnstudio.ui.widgets.controls import button, column, frame, label, row

_LIST_IN_LINES = 10


class ListForm(QWidget):
    changed = Signal()

    def __init__(self, name: str, form: InputForm, new: Part) -> None:
        super().__init__()
        self.form = form
        self.list = QListWidget()
        self.list.setAccessibleName(name.capitalize())
        self.list.setSpacing(3)
        self._name = name
        self._items: list[dict[str, Any]] = []
        left = frame("card")
        left.setFixedWidth(_LIST_IN_LINES * self.fontMetrics().height())
        self.buttons = (
            button("Add", lambda: self._add(as_values(new))),
            button("Remove", self._remove),
        )
        for each in self.buttons:  # a page may have two such lists
            each.setAccessibleName(f"{each.text()}: {name}")
        column(left, (6, 6, 6, 6), spacing=6).add(row(*self.buttons), (self.list, 1))
        self._empty = label("There are none yet. Choose Add to make one.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(row(left, (form, 1), (self._empty, 1), spacing=18))
        self.list.currentRowChanged.connect(self._show_current)
        form.changed.connect(self._take)

    def read(self) -> dict[str, Any]:
        return {self._name: self._items}

    def fill(self, values: Mapping[str, Any]) -> None:
        self._show(values[self._name], max(self.list.currentRow(), 0))

    def set_read_only(self, read_only: bool) -> None:
        self.form.set_read_only(read_only)
        for each in self.buttons:
            each.setHidden(read_only)

    def _show(self, items: Sequence[dict[str, Any]], current: int) -> None:
        self._items = []
        self.list.clear()
        self._items = list(items)
        self.list.addItems([item["name"] for item in items])
        self.list.setCurrentRow(min(current, len(items) - 1))
        self._show_current()

    def _show_current(self) -> None:
        self.form.setVisible(bool(self._items))
        self._empty.setHidden(bool(self._items))
        self.buttons[1].setEnabled(bool(self._items))
        if 0 <= self.list.currentRow() < len(self._items):
            self.form.fill(self._items[self.list.currentRow()])

    def _take(self) -> None:
        item = self._items[self.list.currentRow()] = self.form.read()
        self.list.currentItem().setText(item["name"])
        self.changed.emit()

    def _add(self, item: dict[str, Any]) -> None:
        self._show([*self._items, item], len(self._items))
        self.form.inputs["name"].setFocus(Qt.FocusReason.TabFocusReason)  # which selects the name
        self.changed.emit()

    def _remove(self) -> None:
        at = self.list.currentRow()
        self._show(self._items[:at] + self._items[at + 1 :], at)
        self.changed.emit()
