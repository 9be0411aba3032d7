"""The main window: the rail, the screens and the menus."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QWidget

from cnstudio import __version__
from cnstudio.drafts.library import Library
from cnstudio.ui.lane import Jobs
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.screen import ModelsScreen
from cnstudio.ui.rail import Rail
from cnstudio.ui.theme import icon
from cnstudio.ui.widgets import tell
from cnstudio.ui.write import wording
from cnstudio.ui.write.menus import fill_menus
from cnstudio.ui.write.screen import WriteScreen

_ABOUT = f"""CN Studio {__version__}, under the MIT licence.

{wording.CAUTION}

Coherent Novelty: Thorarinson and Hensgen (2026).
Divergent Semantic Integration: Johnson et al. (2023).

The corpus "fiction" is measured from Standard Ebooks, public-domain fables, and stories of \
Pratham Books and African Storybook (CC BY). Word frequencies are from wordfreq by Robyn Speer \
(CC BY-SA 4.0). The window uses Qt (LGPL 3)."""


class Window(QMainWindow):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self.setWindowTitle("CN Studio")
        self.setWindowIcon(icon("app"))
        self.jobs = Jobs(self)
        self.preparation = Preparation(self)
        self.write = WriteScreen(library, self.jobs, self.preparation)
        self.models = ModelsScreen(self.preparation)
        self._closed = False

        screens = {"Write": self.write, "Models": self.models}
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
        self.setAcceptDrops(True)
        self._add_menus()
        available = self.screen().availableSize()
        self.resize(min(1280, available.width()), min(800, available.height() - 40))
        self.write.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self.write.desk.may_leave():
            event.ignore()
            return
        self._closed = True
        self.write.live.stop()
        self.write.desk.shut()
        self.preparation.close()
        self.jobs.worker.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file would be deleted
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for path in _dropped_files(event):
            # Afterwards, as the program that it came from is frozen until the drop returns.
            QTimer.singleShot(0, self, partial(self.write.desk.open_file, path))

    def _show_screen(self, index: int) -> None:
        if index:
            self.write.focus_mode.setChecked(False)
        self.screens.setCurrentIndex(index)
        if screen := self.screens.widget(index):
            screen.setFocus()

    def _add_menus(self) -> None:
        file, edit, view = map(self.menuBar().addMenu, ("&File", "&Edit", "&View"))
        for number, button in enumerate(self.rail.buttons.buttons(), 1):
            view.addAction(f"&{button.text()}", QKeySequence(f"Ctrl+{number}"), button.click)
        for action in fill_menus(self.write, file, edit, view):
            self.rail.buttons.button(0).toggled.connect(action.setEnabled)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self.menuBar().addMenu("&Help").addAction("&About CN Studio", lambda: tell(self, _ABOUT))


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
