"""Keeping the scores in step with the editor."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.errors import UserError
from cnstudio.inference.prepared import ModelUnavailableError
from cnstudio.jobs.messages import Priority
from cnstudio.jobs.tasks import ScoreText
from cnstudio.progress import Progress
from cnstudio.scoring.scores import Scores
from cnstudio.ui.lane import Jobs, Lane
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.setup import Setup
from cnstudio.ui.write.editor import Editor
from cnstudio.ui.write.score_panel import ScorePanel

# Long enough to skip the letters of a fast burst, and short enough to feel immediate.
_PAUSE_MS = 60


class LiveScores(QWidget):
    """The score panel, or in its place the offer to fetch the models that it needs."""

    def __init__(
        self, editor: Editor, corpus: ReferenceCorpus, jobs: Jobs, preparation: Preparation
    ) -> None:
        super().__init__()
        self.panel = ScorePanel(corpus)
        self.setup = Setup(preparation)
        self._editor = editor
        self._corpus = corpus
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 12)
        layout.addWidget(self.panel)
        layout.addWidget(self.setup)
        self.setup.hide()

        self._lane = Lane(jobs, "draft", Priority.TYPING)
        self._lane.updated.connect(self._show_update)
        self._lane.done.connect(self._show_scores)
        self._lane.failed.connect(self._show_failure)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._request)
        preparation.finished.connect(self.start_afresh)

    def start_afresh(self) -> None:
        self.panel.reset()
        self._request()

    def note_edit(self) -> None:
        self._lane.disregard()
        self.panel.mark_outdated()
        self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        self._lane.disregard()

    def _request(self) -> None:
        self._pause.stop()
        self._lane.submit(ScoreText(self._editor.text(), self._corpus.name))

    def _show_update(self, update: Scores | Progress) -> None:
        if isinstance(update, Progress):
            self._offer_setup(False)
            self.panel.show_progress(update)
        else:
            self._show_scores(update)

    def _show_scores(self, scores: Scores) -> None:
        self._offer_setup(False)
        self.panel.show_scores(scores)

    def _show_failure(self, error: UserError) -> None:
        self._offer_setup(isinstance(error, ModelUnavailableError))
        self.panel.show_problem(str(error))

    def _offer_setup(self, offer: bool) -> None:
        if offer and self.setup.isHidden():
            self.setup.refresh()
        self.panel.setVisible(not offer)
        self.setup.setVisible(offer)
