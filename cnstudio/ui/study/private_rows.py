"""A table of personal data, which is empty while that is to be hidden."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from cnstudio.ui.widgets.controls import column, label
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView


class PrivateRows(RowsView):
    def __init__(self, name: str, reveal: QCheckBox) -> None:
        super().__init__(name)
        self._reveal = reveal
        self._why = label(f"This is hidden. Under Participants, tick “{reveal.text()}”.", "muted")
        self._why.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(self.viewport()).add(self._why)
        self._why.hide()

    def show_rows(self, rows: RowsModel) -> None:
        is_revealed = self._reveal.isChecked()
        super().show_rows(rows if is_revealed else RowsModel([], 0, lambda _: []))
        self._why.setHidden(is_revealed)

    def empty(self) -> None:
        """Before a wait, during which it could show someone who has since been erased."""
        self.rows.keep(lambda _: False)
