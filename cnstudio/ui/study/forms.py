"""Labelled inputs whose values are read and set by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from cnstudio.study.protocol.definition import Field
from cnstudio.ui.widgets.controls import Column, Notice, button, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog

_DIALOG_IN_LINES = 30
_MOST_TICKS_IN_VIEW = 10


class InputForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[str, QWidget] = {}
        self._access: dict[str, tuple[Callable[[], Any], Callable[[Any], object]]] = {}
        self._parts: list[Any] = []
        self.rows = QFormLayout()
        column(self).add(self.rows, (None, 0))
        self.rows.setHorizontalSpacing(14)
        self.rows.setVerticalSpacing(8)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.ExpandingFieldsGrow)

    def read(self) -> dict[str, Any]:
        return {name: get() for name, (get, _) in self._access.items()}

    def fill(self, values: Mapping[str, Any]) -> None:
        self.blockSignals(True)
        for name in self._access.keys() & values.keys():
            self._access[name][1](values[name])
        self.blockSignals(False)

    def set_read_only(self, read_only: bool) -> None:
        """Texts can still be scrolled and read."""
        for widget in [*self.inputs.values(), *self.findChildren(QPushButton)]:
            if isinstance(widget, QLineEdit | QPlainTextEdit | QSpinBox):
                widget.setReadOnly(read_only)
            else:
                widget.setDisabled(read_only)
        for part in self._parts:
            part.set_read_only(read_only)

    def line(self, name: str, title: str, hint: str = "", *, secret: bool = False) -> None:
        entry = QLineEdit(placeholderText=hint)
        if secret:
            entry.setEchoMode(QLineEdit.EchoMode.Password)
        entry.textChanged.connect(self.changed)
        self._add(name, title, entry, lambda: entry.text().strip(), entry.setText)

    def text(self, name: str, title: str, lines: int, hint: str = "") -> None:
        box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 14)
        box.textChanged.connect(self.changed)
        self._add(name, title, box, box.toPlainText, box.setPlainText)

    def number(
        self, name: str, title: str, span: range, unit: str = "", least: str = ""
    ) -> QSpinBox:
        """`least` is what the lowest number means."""
        box = QSpinBox(minimum=span[0], maximum=span[-1], suffix=unit)
        box.setSpecialValueText(least)
        box.valueChanged.connect(self.changed)
        self._add(name, title, box, box.value, box.setValue)
        return box

    def tick(self, name: str, text: str) -> None:
        box = QCheckBox(text)
        box.toggled.connect(self.changed)
        self._add(name, "", box, box.isChecked, box.setChecked)

    def ticks(self, name: str, title: str, options: Mapping[str, str]) -> None:
        """Its value is the list of those that are ticked."""
        box, states = QListWidget(), (Qt.CheckState.Unchecked, Qt.CheckState.Checked)
        items = {value: QListWidgetItem(text, box) for value, text in options.items()}

        def tick(values: Sequence[str]) -> None:
            for value, item in items.items():
                item.setCheckState(states[value in values])

        def ticked() -> list[str]:
            return [value for value, item in items.items() if item.checkState() == states[True]]

        tick([])
        box.setSpacing(2)
        in_view = min(len(items), _MOST_TICKS_IN_VIEW)
        box.setFixedHeight(in_view * (box.sizeHintForRow(0) + 2 * box.spacing()) + 8)
        box.itemChanged.connect(self.changed)
        self._add(name, title, box, ticked, tick)

    def fields(self, fields: Sequence[Field]) -> None:
        """A protocol's own. Their values are as typed."""
        for field in fields:
            if field.kind == "choice":
                options = {choice: choice or "Not known" for choice in ("", *field.choices)}
                self.choice(field.name, field.title, options)
            else:
                self.line(field.name, field.title)

    def part(
        self, name: str, form: Any, get: Callable[[], Any], put: Callable[[Any], object]
    ) -> None:
        """A form within this one, as wide as it."""
        self.rows.addRow(form)
        self._parts.append(form)
        self._access[name] = get, put
        form.changed.connect(self.changed)

    def heading(self, text: str) -> None:
        self.rows.addRow(label(text, "section"))

    def choice(self, name: str, title: str, options: Mapping[str, str]) -> QComboBox:
        """`options` gives the text for each value. A value that is not among them is added."""
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        for value, text in options.items():
            box.addItem(text, value)

        def choose(value: str) -> None:
            if box.findData(value) < 0:
                box.addItem(value, value)
            box.setCurrentIndex(box.findData(value))

        box.currentIndexChanged.connect(self.changed)
        self._add(name, title, box, box.currentData, choose)
        return box

    def note(self, text: str) -> None:
        note = label(text, "small", wrap=True)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        policy.setHeightForWidth(True)  # its own guess, for a narrow column, would leave a gap
        note.setSizePolicy(policy)
        note.setAlignment(Qt.AlignmentFlag.AlignTop)  # close to the field that it explains
        self.rows.addRow("", note)

    def _add(
        self,
        name: str,
        title: str,
        widget: QWidget,
        get: Callable[[], Any],
        put: Callable[[Any], object],
    ) -> None:
        widget.setAccessibleName(title)
        self.rows.addRow(label(title), widget)
        self.inputs[name], self._access[name] = widget, (get, put)


class FormDialog(Dialog):
    """It stays open, with what was typed, while `submit` raises a UserError."""

    submitted = Signal(object)  # what `submit` returned, once it has closed

    def __init__(
        self,
        parent: QWidget,
        heading: str,
        about: str,
        action: str,
        submit: Callable[[dict[str, Any]], object],
    ) -> None:
        super().__init__(parent)
        self.setMinimumWidth(_DIALOG_IN_LINES * self.fontMetrics().height())
        self.form = InputForm()
        self.problem = Notice()
        self.go = primary_button(action, self._submit)
        self.go.setDefault(True)
        self._take = submit
        self.body = column(self, (20, 18, 20, 16), spacing=12)
        self.body.add(label(heading, "heading", wrap=True), label(about, "muted", wrap=True))
        self.body.add(self.form, self.problem, (None, 0))
        self.body.addLayout(row(None, button("Cancel", self.reject), self.go))

    def open(self) -> None:
        for first in list(self.form.inputs.values())[:1]:
            first.setFocus()
        super().open()

    def event(self, event: QEvent) -> bool:
        """Qt does not make room for a wrapped message that appears, and squashes the form."""
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return is_handled

    def _submit(self) -> None:
        with self.problem.catching():
            outcome = self._take(self.form.read())
            self.accept()
            self.submitted.emit(outcome)


def reason_dialog(
    parent: QWidget, heading: str, about: str, action: str, act: Callable[[str], object]
) -> FormDialog:
    dialog = FormDialog(parent, heading, about, action, lambda typed: act(typed["reason"]))
    dialog.form.line("reason", "Reason", "Do not type anyone's name")
    return dialog


def add_section(layout: Column, title: str, about: QWidget | str, *controls: QWidget) -> None:
    text = label(about, "muted", wrap=True) if isinstance(about, str) else about
    layout.add(label(title, "section"), text, row(*controls, None))
    layout.addSpacing(14)
