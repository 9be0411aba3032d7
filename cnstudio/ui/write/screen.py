"""The draft, with its scores to the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from cnstudio.corpus.file import DEFAULT_CORPUS, corpus_path
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.drafts.library import Library
from cnstudio.ui.lane import Jobs
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.widgets import frame, scrolling
from cnstudio.ui.write.desk import Desk
from cnstudio.ui.write.live_scores import LiveScores

_SIDE_IN_LINES = 23  # so that it widens with the system's font


class WriteScreen(QWidget):
    def __init__(self, library: Library, jobs: Jobs, preparation: Preparation) -> None:
        super().__init__()
        self.desk = Desk(library)
        corpus = ReferenceCorpus(corpus_path(DEFAULT_CORPUS))
        self.live = LiveScores(self.desk.editor, corpus, jobs, preparation)
        self.desk.edited.connect(self.live.note_edit)
        self.desk.opened.connect(self.live.start_afresh)

        side = frame("side")
        side.setFixedWidth(max(_SIDE_IN_LINES * self.fontMetrics().height(), 380))
        area = scrolling(self.live)
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        area.setAccessibleName("Scores")
        inside = QVBoxLayout(side)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(area)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.desk, 1)
        layout.addWidget(side)
        self.setFocusProxy(self.desk)
        self.live.start_afresh()
