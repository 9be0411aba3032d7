"""A table of any length, which sorts and filters. Its cells are plain text."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from cnstudio.files.cells import Cell, Row
from cnstudio.ui.widgets.controls import tooltip

_SHOWN_CHARACTERS = 200
_WIDEST_IN_LINES = 16
_ROWS_SAMPLED = 30
_PADDING = 20  # the theme's, and Qt's own margins
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class RowsModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[str], count: int, fetch: Callable[[int], Row]) -> None:
        super().__init__()
        self.columns = list(columns)
        self.shown = list(range(count))  # the numbers of the rows, in the order on screen
        self.fetch = lru_cache(500)(fetch)
        self._count = count
        self._keep: Callable[[int], bool] = lambda _: True
        self._sorting: tuple[int, Qt.SortOrder] = (-1, Qt.SortOrder.AscendingOrder)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        # Qt may still ask about a column of the table that this one has replaced.
        is_column = orientation is Qt.Orientation.Horizontal and 0 <= section < len(self.columns)
        if role == _Role.TextAlignmentRole and is_column:
            cells = (self.fetch(number)[section] for number in self.shown[:_ROWS_SAMPLED])
            return _alignment(next((cell for cell in cells if cell is not None), ""))
        return _shown(self.columns[section]) if role == _Role.DisplayRole and is_column else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role not in (_Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole):
            return None
        cell = self.fetch(self.shown[index.row()])[index.column()]
        if role == _Role.TextAlignmentRole:
            return _alignment(cell)
        if role == _Role.ToolTipRole:
            return tooltip(_shown(cell)) if isinstance(cell, str) and cell else None
        return _shown(cell)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if self._sorting != (column, order):  # Qt asks twice
            self._sorting = column, order
            self.arrange()

    def keep(self, test: Callable[[int], bool]) -> None:
        self._keep = test
        self.arrange()

    def arrange(self) -> None:
        """Empty cells come last, whichever the direction."""
        column, order = self._sorting
        self.beginResetModel()
        self.fetch.cache_clear()
        self.shown = list(filter(self._keep, range(self._count)))
        if 0 <= column < len(self.columns):
            keys = {number: _sort_key(self.fetch(number)[column]) for number in self.shown}
            known = {number: key for number, key in keys.items() if key}
            self.shown = sorted(
                known, key=known.__getitem__, reverse=order is Qt.SortOrder.DescendingOrder
            )
            self.shown += (number for number in keys if number not in known)
        self.endResetModel()

    def refresh_cells(self) -> None:
        self.fetch.cache_clear()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)
        self.dataChanged.emit(
            self.index(0, 0), self.index(len(self.shown) - 1, len(self.columns) - 1)
        )


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if isinstance(cell, str) else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return (
            f"{cell:.1f}"
            if abs(cell) >= 10
            else f"{cell:.3f}"
            if not 0 < cell < 0.001
            else "<0.001"
        )
    return "" if cell is None else " ".join(str(cell)[:_SHOWN_CHARACTERS].split())


def _sort_key(cell: Cell) -> tuple[bool, float, str] | None:
    if cell is None or cell == "":
        return None
    try:
        number = float(str(cell).replace(",", "."))
    except ValueError:
        number = float("nan")
    return (False, number, "") if number == number else (True, 0, str(cell).casefold())


class RowsView(QTableView):
    chosen = Signal(int)  # the number of a row, however the table is sorted

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = RowsModel([], 0, lambda _: [])
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)

    def show_rows(self, rows: RowsModel) -> None:
        self.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.setModel(rows)
        self.rows = rows
        self.fit_columns()

    def fit_columns(self) -> None:
        """A long text's column starts narrow, and can be dragged wider."""
        header, widest = self.horizontalHeader(), _WIDEST_IN_LINES * self.fontMetrics().height()
        for column in range(len(self.rows.columns) - header.stretchLastSection()):
            wanted = max(self.sizeHintForColumn(column), header.sectionSizeHint(column))
            self.setColumnWidth(column, min(wanted, widest))

    def sizeHintForColumn(self, column: int) -> int:
        """Qt would put seven questions to the model about each cell."""
        cells = {self.rows.fetch(number)[column] for number in self.rows.shown[:_ROWS_SAMPLED]}
        widths = map(self.fontMetrics().horizontalAdvance, map(_shown, cells))
        return max(widths, default=0) + _PADDING

    def choose(self, number: int) -> None:
        if number in self.rows.shown:
            self.selectRow(self.rows.shown.index(number))

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.chosen.emit(self.rows.shown[current.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space sorts by the current column, as a click on its header does."""
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
            return
        column, header = max(self.currentIndex().column(), 0), self.horizontalHeader()
        rising = Qt.SortOrder.AscendingOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, rising)
        self.sortByColumn(column, Qt.SortOrder.DescendingOrder if again else rising)
        self.setCurrentIndex(self.rows.index(0, column))
