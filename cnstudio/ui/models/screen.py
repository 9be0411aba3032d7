"""What each model is for, its size, its licence and whether it is ready."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from cnstudio.errors import UserError
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import ModelSpec, catalogue
from cnstudio.locations import models_folder
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.setup import Setup
from cnstudio.ui.widgets import frame, label, scrolling

_STATES = {
    prepared.State.READY: "✓ Ready",
    prepared.State.MISSING: "Not downloaded",
    prepared.State.DAMAGED: "Damaged",
}


class ModelsScreen(QWidget):
    def __init__(self, preparation: Preparation) -> None:
        super().__init__()
        self._preparation = preparation
        self.setup = Setup(preparation)
        self.states: dict[ModelSpec, QLabel] = {}
        self._activity: str | None = None

        column = QWidget()
        column.setMaximumWidth(680)
        layout = QVBoxLayout(column)
        layout.setContentsMargins(20, 40, 20, 20)
        layout.setSpacing(12)
        layout.addWidget(self.setup)
        layout.addSpacing(14)
        for spec in catalogue():
            layout.addWidget(self._card(spec))
        where = label(f"Kept in {models_folder()}", "small", wrap=True)
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout.addWidget(where)
        layout.addStretch(1)

        page = frame("page")
        QHBoxLayout(page).addWidget(column)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(scrolling(page))
        self.setFocusProxy(self.setup.button)
        preparation.changed.connect(self._follow_preparation)

    def showEvent(self, event: QShowEvent) -> None:
        self.setup.refresh()
        self._show_states()

    def _card(self, spec: ModelSpec) -> QWidget:
        card = frame("card")
        self.states[spec] = label()
        grid = QGridLayout(card)
        grid.setContentsMargins(16, 12, 16, 12)
        grid.addWidget(label(spec.title, "heading"), 0, 0)
        grid.addWidget(self.states[spec], 0, 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(spec.purpose, wrap=True), 1, 0, 1, 2)
        facts = f"{spec.prepared_megabytes} MB  ·  {spec.licence}  ·  {spec.repository}"
        grid.addWidget(label(facts, "small"), 2, 0, 1, 2)
        return card

    def _follow_preparation(self) -> None:
        progress = self._preparation.progress if self._preparation.running else None
        activity = progress.activity if progress else None
        if activity is None or activity != self._activity:
            self._show_states()
        self._activity = activity

    def _show_states(self) -> None:
        for spec, shown in self.states.items():
            try:
                shown.setText(_STATES[prepared.model_state(spec)])
            except UserError:
                shown.setText("Needs a newer app")
