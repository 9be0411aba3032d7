"""A list of notes, which stays quick with thousands."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from cnstudio.ui.widgets.controls import tooltip
from cnstudio.ui.widgets.theme import current_theme
from cnstudio.ui.write.notes.styles import note_colour
from cnstudio.write.explanations import KINDS
from cnstudio.write.notes.results import Note

_Index = QModelIndex | QPersistentModelIndex
_PADDING = 6
_LINES = 3  # the words, and two for the message


class _Model(QStringListModel):
    """Qt keeps the rows, which are blank, as it asks for their number thousands of times."""

    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.notes: list[Note] = []

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        note = self.notes[index.row()]
        lines = f"{KINDS[note.kind]}: {note.text}", note.message
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(*lines)
        return ". ".join(lines) if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(1, _LINES * option.fontMetrics.lineSpacing() + 3 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        note, theme = self._model.notes[index.row()], current_theme()
        box = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        small = type(option.font)(option.font)
        small.setPointSizeF(0.92 * small.pointSizeF())
        title = KINDS[note.kind]
        room = box.width() - QFontMetrics(small).horizontalAdvance(title) - 2 * _PADDING
        words = " ".join(note.text.split())
        words = option.fontMetrics.elidedText(words, Qt.TextElideMode.ElideRight, room)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(theme.tint))
        painter.setPen(QColor(theme.line))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.setPen(QColor(theme.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignLeft, words)
        painter.setFont(small)
        painter.setPen(QColor(note_colour(note.kind)))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, title)
        painter.setPen(QColor(theme.muted))
        box.setTop(box.top() + option.fontMetrics.lineSpacing() + _PADDING // 2)
        painter.drawText(box, Qt.TextFlag.TextWordWrap, note.message)
        painter.restore()


class NoteList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notes")
        self.setAccessibleName("Notes")
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))

    @property
    def notes(self) -> list[Note]:
        return self._model.notes

    def show_notes(self, notes: list[Note]) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.notes = notes
        self._model.setStringList([""] * len(notes))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def choose(self, row: int | None) -> None:
        self.setCurrentIndex(QModelIndex() if row is None else self._model.index(row, 0))
