"""The draft with its side panels: beside it, or under it in a window that shares the screen."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

_DRAFT_WIDTH = 520  # the least that is worth writing in; with the rail, half a laptop's screen
_DRAFT_SHARE, _PANEL_SHARE = 4, 3  # of the height, where one is under the other
_ANY_WIDTH = (1 << 24) - 1


class SidePanel(QFrame):
    def __init__(self, name: str, lines: int, least: int) -> None:
        """As wide as so many lines are high, so that it widens with the system's font."""
        super().__init__()
        self._name = name
        self.usual_width = max(lines * self.fontMetrics().height(), least)
        self.set_under(False)

    def set_under(self, is_under: bool) -> None:
        self.setObjectName("lower_panel" if is_under else self._name)
        self.setMinimumWidth(0 if is_under else self.usual_width)
        self.setMaximumWidth(_ANY_WIDTH if is_under else self.usual_width)
        self.style().polish(self)


class Panes(QWidget):
    """Where the draft has no room for both panels, the list of drafts takes the scores' place."""

    def arrange(self, drafts: SidePanel | None, draft: QWidget, scores: SidePanel) -> None:
        self._drafts, self._draft, self._scores = drafts, draft, scores
        self._wants_scores = True
        self.is_narrow = False
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._box.setContentsMargins(0, 0, 0, 0)
        self._box.setSpacing(0)
        for widget in filter(None, (drafts, draft, scores)):
            self._box.addWidget(widget, _DRAFT_SHARE if widget is draft else 0)
        self.setMinimumWidth(_DRAFT_WIDTH)

    def set_drafts_shown(self, is_shown: bool) -> None:
        if self._drafts:
            self._drafts.setVisible(is_shown)
        self._fit()

    def set_scores_shown(self, is_shown: bool) -> None:
        self._wants_scores = is_shown
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        drafts, scores = self._drafts, self._scores
        spare = self.width() - _DRAFT_WIDTH - scores.usual_width
        if (is_narrow := spare < 0) != self.is_narrow:
            self.is_narrow, directions = is_narrow, QBoxLayout.Direction
            self._box.setDirection(directions.TopToBottom if is_narrow else directions.LeftToRight)
            if drafts:
                self._box.removeWidget(drafts)
                self._box.insertWidget(1 if is_narrow else 0, drafts)
            for panel in filter(None, (drafts, scores)):
                panel.set_under(is_narrow)
                self._box.setStretchFactor(panel, _PANEL_SHARE if is_narrow else 0)
        is_crowded = drafts and not drafts.isHidden() and spare < drafts.usual_width
        scores.setVisible(self._wants_scores and not is_crowded)
