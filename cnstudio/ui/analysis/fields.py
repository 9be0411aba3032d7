"""The fields that the forms are made of."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.session import Memory
from cnstudio.analysis.sources import Source
from cnstudio.reference.file import corpus_files
from cnstudio.ui.widgets.controls import label, tooltip
from cnstudio.worker.messages import Job

_ROWS_IN_A_POPUP = 14
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class One(QComboBox):
    """Keeps its choice for as long as that is on offer."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def value(self) -> Any:
        return self.currentData()

    def offer(self, options: Mapping[str, object], usual: object = None) -> None:
        before = self.value
        self.clear()
        for title, value in options.items():
            self.addItem(title, value)
        values = list(options.values())
        self.setCurrentIndex(
            next((values.index(v) for v in (before, usual) if v and v in values), 0)
        )

    def offer_columns(
        self, names: Sequence[str], blank: str, usual: Sequence[str] = (), **further: str
    ) -> None:
        guess = next((name for each in usual for name in names if name.casefold() == each), None)
        self.offer({blank: "", **{name: name for name in names if name}, **further}, guess)


class Several(QComboBox):
    """A drop-down list of ticks, which stays open while they are set."""

    changed = Signal()

    def __init__(self, blank: str) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.blank = blank
        self.addItem(blank)
        self.ticks = QListWidget(self)
        self.ticks.setObjectName("popup")
        self.ticks.setWindowFlags(Qt.WindowType.Popup)
        self.ticks.installEventFilter(self)
        self.ticks.viewport().installEventFilter(self)
        self.ticks.itemChanged.connect(self._show_choice)
        self.ticks.itemChanged.connect(lambda: self.changed.emit())

    @property
    def value(self) -> tuple[str, ...]:
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in self._ticked())

    def offer(self, options: Mapping[str, str], ticked: Sequence[str] | None = None) -> None:
        """Unless it is told which to tick, it keeps its ticks."""
        before = self.value if ticked is None else ticked
        self.ticks.clear()
        for title, value in options.items():
            item = QListWidgetItem(title)
            item.setData(Qt.ItemDataRole.UserRole, value)
            item.setCheckState(_CHECKED if value in before else _UNCHECKED)
            self.ticks.addItem(item)
        self._show_choice()

    def showPopup(self) -> None:
        rows = min(max(self.ticks.count(), 1), _ROWS_IN_A_POPUP)
        width = max(self.width(), min(self.ticks.sizeHintForColumn(0) + 30, 3 * self.width()))
        self.ticks.resize(width, rows * max(self.ticks.sizeHintForRow(0), 16) + 6)
        place = self.mapToGlobal(self.rect().bottomLeft())
        place.setY(min(place.y(), self.screen().availableGeometry().bottom() - self.ticks.height()))
        self.ticks.move(place)
        self.ticks.setAccessibleName(self.accessibleName())
        self.ticks.setCurrentRow(max(self.ticks.currentRow(), 0))
        self.ticks.show()
        self.ticks.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click anywhere on a row ticks it. One outside, or a key that leaves, closes it."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (
                Qt.Key.Key_Escape,
                Qt.Key.Key_Return,
                Qt.Key.Key_Enter,
                Qt.Key.Key_Tab,
            ):
                self.ticks.hide()
                return True
        elif isinstance(event, QMouseEvent) and event.type() != QEvent.Type.MouseMove:
            place = self.ticks.viewport().mapFromGlobal(event.globalPosition().toPoint())
            if event.type() != QEvent.Type.MouseButtonRelease:
                if not self.ticks.geometry().contains(event.globalPosition().toPoint()):
                    self.ticks.hide()
                elif item := self.ticks.itemAt(place):
                    self.ticks.setCurrentItem(item)
                    item.setCheckState(_UNCHECKED if item.checkState() == _CHECKED else _CHECKED)
            return True
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        room = self.width() - 2 * self.fontMetrics().height()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _ticked(self) -> list[QListWidgetItem]:
        items = map(self.ticks.item, range(self.ticks.count()))
        return [item for item in items if item.checkState() == _CHECKED]

    def _show_choice(self) -> None:
        titles = [item.text() for item in self._ticked()]
        count = f"({len(titles)}) " if len(titles) > 1 else ""
        self.setItemText(0, count + ", ".join(titles) or self.blank)


def number_box(low: float, high: float, value: float, step: float, decimals: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, minimum=low, maximum=high, singleStep=step)
    box.setValue(value)
    return box


def corpus_options(dataset: Dataset) -> dict[str, object]:
    own = "The study's" if dataset.frozen else "Already scored"
    named = {path.stem: path.stem for path in corpus_files().values()}
    return {own: None, **named} if dataset.is_scored else {**named}


class AnalysisForm(QWidget):
    """The options of one analysis."""

    changed = Signal()
    needs_data = True

    def __init__(self) -> None:
        super().__init__()
        self.source: Source | None = None
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 6, 14, 6)
        self.rows.setVerticalSpacing(6)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def show_source(self, source: Source | None) -> None:
        """It comes before its dataset."""
        if source is not self.source:
            self.forget_source()
        self.source = source
        self.setEnabled(source is not None or not self.needs_data)

    def forget_source(self) -> None:
        """Clears what must not pass from one table to the next."""

    def show_dataset(self, dataset: Dataset) -> None:
        """Offers its columns, and keeps each choice that it can."""

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        """Or what the user has yet to do."""
        raise NotImplementedError

    def section(self, title: str) -> None:
        heading = label(title, "section")
        heading.setContentsMargins(0, 8 if self.rows.rowCount() else 0, 0, 0)
        self.rows.addRow(heading)

    def field(self, title: str, widget: QWidget, meaning: str) -> None:
        widget.setAccessibleName(title)
        widget.setAccessibleDescription(meaning)
        widget.setToolTip(tooltip(meaning))
        if isinstance(widget, QCheckBox):
            widget.setText(title)
            widget.toggled.connect(lambda: self.changed.emit())
            self.rows.addRow(widget)
            return
        if isinstance(widget, Several):
            widget.changed.connect(self.changed)
        elif isinstance(widget, One):
            widget.activated.connect(lambda: self.changed.emit())
        elif isinstance(widget, QDoubleSpinBox):
            widget.valueChanged.connect(lambda: self.changed.emit())
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        widget.installEventFilter(self)
        self.rows.addRow(label(title, "muted"), widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the form must not change an analysis by passing over one of its options."""
        if isinstance(event, QWheelEvent) and isinstance(watched, QComboBox | QAbstractSpinBox):
            event.ignore()
            return True
        return False
