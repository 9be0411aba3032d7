"""Right of the draft: the scores, or in their place the offer to fetch the models."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.inference.prepared import ModelUnavailableError
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.setup import Setup
from cnstudio.ui.widgets.controls import column, scrolling
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.scores.score_panel import ScorePanel
from cnstudio.ui.write.starting_screen import SidebarFrame


class Sidebar(SidebarFrame):
    def __init__(self, live: LiveScores, preparation: Preparation) -> None:
        self.panel = ScorePanel(live.corpus)
        super().__init__()
        self.setup = Setup(preparation)
        content = QWidget()
        content.setObjectName("scores")
        column(content, (20, 14, 20, 10)).add(self.panel, self.setup)
        self.setup.hide()
        self.area = scrolling(content)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setAccessibleName("Scores")
        column(self, (1, 0, 0, 0)).addWidget(self.area)  # clear of the border

        live.restarted.connect(self.panel.reset)
        live.outdated.connect(self.panel.mark_outdated)
        live.scored.connect(self.panel.show_scores)
        live.progressed.connect(self.panel.show_progress)
        live.scored.connect(self._show_panel)
        live.progressed.connect(self._show_panel)
        live.failed.connect(self._show_failure)
        preparation.finished.connect(live.start_afresh)

    def set_under(self, is_under: bool) -> None:
        super().set_under(is_under)
        self.panel.set_side_by_side(is_under)

    def _show_panel(self) -> None:
        self.setup.hide()
        self.panel.show()

    def _show_failure(self, error: UserError) -> None:
        self.panel.show_problem(str(error))
        if not isinstance(error, ModelUnavailableError):
            self._show_panel()
        elif self.setup.isHidden():
            self.setup.refresh()
            self.panel.hide()
            self.setup.show()
