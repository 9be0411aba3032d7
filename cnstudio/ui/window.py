"""The main window: the rail, the screens and the menus."""

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QWidget

from cnstudio import __version__
from cnstudio.drafts.library import Library
from cnstudio.locations import SAMPLE_STORY
from cnstudio.ui.lane import Jobs
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.screen import ModelsScreen
from cnstudio.ui.rail import Rail
from cnstudio.ui.theme import icon
from cnstudio.ui.widgets import tell
from cnstudio.ui.write import wording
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
        self.write.desk.autosave.close()
        self.preparation.close()
        self.jobs.worker.close()

    def _show_screen(self, index: int) -> None:
        self.screens.setCurrentIndex(index)
        if screen := self.screens.widget(index):
            screen.setFocus()

    def _add_menus(self) -> None:
        desk, editor, keys = self.write.desk, self.write.desk.editor, QKeySequence.StandardKey
        file = self.menuBar().addMenu("&File")
        file.addAction("&New draft", keys.New, desk.new_draft)
        file.addAction("&Open a text…", keys.Open, desk.choose_file)
        file.addAction("Open the sample s&tory", lambda: desk.open_file(SAMPLE_STORY))
        file.addMenu(desk.drafts_menu)
        file.addSeparator()
        file.addAction("&Save a copy…", QKeySequence("Ctrl+Shift+S"), desk.save_copy)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)

        edit = self.menuBar().addMenu("&Edit")
        for name, key, action in [
            ("&Undo", keys.Undo, editor.undo),
            ("&Redo", keys.Redo, editor.redo),
            ("Cu&t", keys.Cut, editor.cut),
            ("&Copy", keys.Copy, editor.copy),
            ("&Paste", keys.Paste, editor.paste),
            ("Select &all", keys.SelectAll, editor.selectAll),
        ]:
            # Not on another screen, where they would change a draft that is out of sight.
            entry = edit.addAction(name, key, action)
            self.rail.buttons.button(0).toggled.connect(entry.setEnabled)

        view = self.menuBar().addMenu("&View")
        for number, button in enumerate(self.rail.buttons.buttons(), 1):
            view.addAction(f"&{button.text()}", QKeySequence(f"Ctrl+{number}"), button.click)

        self.menuBar().addMenu("&Help").addAction("&About CN Studio", lambda: tell(self, _ABOUT))
