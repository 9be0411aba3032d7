"""The main window: the rail, the screens and the menus."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QWidget

from cnstudio import __version__
from cnstudio.corpus.file import SUFFIX
from cnstudio.drafts.library import Library
from cnstudio.errors import UserError
from cnstudio.files.tables import TABLE_SUFFIXES
from cnstudio.inference.catalogue import scoring_models
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.study import bundles, study
from cnstudio.ui import wording
from cnstudio.ui.analysis.screen import AnalysisScreen
from cnstudio.ui.corpora.keeper import Keeper
from cnstudio.ui.corpora.screen import CorporaScreen
from cnstudio.ui.lane import Jobs
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.screen import ModelsScreen
from cnstudio.ui.rail import Rail
from cnstudio.ui.score_files.screen import ScoreFilesScreen
from cnstudio.ui.study.screen import StudyScreen
from cnstudio.ui.temperature.ideas import IdeasTab
from cnstudio.ui.temperature.lab import Lab
from cnstudio.ui.temperature.screen import TemperatureScreen
from cnstudio.ui.theme import icon
from cnstudio.ui.widgets import tell
from cnstudio.ui.write.menus import fill_menus
from cnstudio.ui.write.screen import WriteScreen

_WRITING_CORPUS = "writing corpus"
_Screen = (
    WriteScreen
    | TemperatureScreen
    | ScoreFilesScreen
    | CorporaScreen
    | StudyScreen
    | AnalysisScreen
    | ModelsScreen
)
_ABOUT = f"""CN Studio {__version__}, under the MIT licence.

{wording.CAUTION}

Coherent Novelty: Thorarinson and Hensgen (2026).
Divergent Semantic Integration: Johnson et al. (2023).

The corpus "fiction" is measured from Standard Ebooks, public-domain fables, and stories of \
Pratham Books and African Storybook (CC BY), and "ml-abstracts" from arXiv metadata (CC0). \
Word frequencies are from wordfreq by Robyn Speer \
(CC BY-SA 4.0). The window uses Qt (LGPL 3)."""


class Window(QMainWindow):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self.setWindowTitle("CN Studio")
        self.setWindowIcon(icon("app"))
        self.jobs = Jobs(self)
        self.preparation = Preparation(self, scoring_models())
        self.write = WriteScreen(library, self.jobs, self.preparation)
        self.lab = Lab(self, self.jobs, self.write.live)
        self.temperature = TemperatureScreen(self.jobs, self.lab)
        self.ideas = IdeasTab(self.write.editor, self.write.live, self.lab)
        self.write.side.panel.tabs.addTab(self.ideas, "Ideas")
        self.keeper = Keeper(self, self.jobs)
        self.score_files = ScoreFilesScreen(self.jobs)
        self.corpora = CorporaScreen(self.jobs, self.keeper, self.write.editor.text)
        self.study = StudyScreen(self.jobs)
        self.analysis = AnalysisScreen(self.jobs)
        self.models = ModelsScreen(self.preparation)
        self._closed = False

        screens: dict[str, _Screen] = {
            "Write": self.write,
            "Temperature": self.temperature,
            "Score files": self.score_files,
            "Corpora": self.corpora,
            "Study": self.study,
            "Analysis": self.analysis,
            "Models": self.models,
        }
        self._screens = list(screens.values())
        self.rail = Rail(list(screens))
        self.rail.chosen.connect(self._show_screen)
        self.screens = QStackedWidget()
        for screen in screens.values():
            self.screens.addWidget(screen)
        centre = QWidget()
        layout = QHBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.rail)
        layout.addWidget(self.screens, 1)
        self.setCentralWidget(centre)
        self.write.desk.opened.connect(self.rail.buttons.button(0).click)
        self.write.focus_mode.toggled.connect(self.rail.setHidden)
        self.corpora.chosen_for_writing.connect(self._write_with)
        self.corpora.changed.connect(lambda: self._write_with(self.write.live.corpus.name))
        self.models.recalibration_wanted.connect(self.keeper.build)
        self.models.recalibration_wanted.connect(lambda: self.go_to(self.corpora))
        with suppress(UserError):  # the screens that change settings say what is wrong
            if name := read_setting(_WRITING_CORPUS):
                self._write_with(name)
        self.setAcceptDrops(True)
        self._add_menus()
        available = self.screen().availableSize()
        self.resize(min(1280, available.width()), min(800, available.height() - 40))
        self.write.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not (self.study.lock() and self.write.desk.may_leave()):
            event.ignore()
            return
        self._closed = True
        self.write.live.stop()
        self.write.desk.shut()
        self.score_files.runner.stop()
        self.models.adding.jobs.worker.close()
        self.lab.close()
        self.preparation.close()
        self.jobs.worker.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file would be deleted
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Afterwards, as the program that they came from is frozen until the drop returns.
        QTimer.singleShot(0, self, partial(self.open_files, _dropped_files(event)))

    def open_files(self, paths: Sequence[Path]) -> None:
        """On the screen in view, unless they are of a kind that belongs to another."""
        screen, suffix = self._screens[self.screens.currentIndex()], paths[0].suffix.lower()
        if isinstance(screen, TemperatureScreen):  # which takes no files
            screen = self.write
        if suffix == SUFFIX:
            screen = self.corpora
        elif suffix in (study.SUFFIX, bundles.SUFFIX):
            screen = self.study
        elif suffix == ".gguf":
            screen = self.models
        elif screen is self.write and (suffix in TABLE_SUFFIXES or paths[0].is_dir()):
            screen = self.score_files
        self.go_to(screen)
        screen.open_files(paths)

    def go_to(self, screen: _Screen) -> None:
        self.rail.buttons.button(self._screens.index(screen)).click()

    def _write_with(self, name: str) -> None:
        self.write.use_corpus(name)
        self.corpora.writing_corpus = self.write.live.corpus.name
        with suppress(UserError):  # the choice then holds until the app closes
            write_setting(_WRITING_CORPUS, self.corpora.writing_corpus)

    def _show_screen(self, index: int) -> None:
        if index:
            self.write.focus_mode.setChecked(False)
        self.screens.setCurrentIndex(index)
        if screen := self.screens.widget(index):
            screen.setFocus()

    def _add_menus(self) -> None:
        file, edit, view = map(self.menuBar().addMenu, ("&File", "&Edit", "&View"))
        for number, button in enumerate(self.rail.buttons.buttons(), 1):
            view.addAction(button.text(), QKeySequence(f"Ctrl+{number}"), button.click)
        for action in fill_menus(self.write, file, edit, view):
            self.rail.buttons.button(0).toggled.connect(action.setEnabled)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self.menuBar().addMenu("&Help").addAction("&About CN Studio", lambda: tell(self, _ABOUT))


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
