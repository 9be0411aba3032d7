"""A plot that follows the theme, and stays where it is put."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy

from cnstudio.ui.widgets.theme import Theme, current_theme


class ThemedPlot(pg.PlotWidget):  # type: ignore[misc]
    """Subclasses draw in `draw`, which is called again when the theme changes."""

    def __init__(self, name: str) -> None:
        self._is_drawn = False
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(120)
        self.setMouseEnabled(False, False)
        self.hideButtons()

    def draw(self, theme: Theme) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self._is_drawn = True
        self.draw(current_theme())

    def title_axes(self, theme: Theme, bottom: str, left: str) -> None:
        """The titles are markup, and so never a user's text."""
        for side, title in (("bottom", bottom), ("left", left)):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title, color=theme.muted)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._is_drawn and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.redraw()
