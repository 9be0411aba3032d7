"""The Help menu."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cnstudio.ui.help.about import About
from cnstudio.ui.help.diagnostics_dialog import DiagnosticsDialog
from cnstudio.ui.help.manual import Manual
from cnstudio.ui.help.tour import Tour

GUIDES = {
    "Guide for &writers": "for-writers.md",
    "Guide for &lab administrators": "for-labs.md",
    "Guide for &researchers": "for-researchers.md",
}
SCREEN_PAGES = {
    "write": "writing.md",
    "temperature": "temperature.md#running-one",
    "score_files": "files-and-corpora.md#score-files",
    "corpora": "files-and-corpora.md#corpora",
    "study": "studies.md",
    "analysis": "analysis.md",
    "models": "models.md",
}


class Help(QObject):
    def __init__(
        self, window: QWidget, menu: QMenu, tour: Tour, screen_in_view: Callable[[], str]
    ) -> None:
        super().__init__(window)
        self._window, self._screen_in_view = window, screen_in_view
        self.tour = tour
        menu.addAction("&Manual for this screen", QKeySequence("F1"), self._explain_screen)
        for title, page in GUIDES.items():
            menu.addAction(title, partial(self._open_manual, page))
        menu.addAction("Take the &tour", tour.begin)
        menu.addSeparator()
        menu.addAction("&Diagnostics…", lambda: DiagnosticsDialog(window).open())
        about = menu.addAction("&About CN Studio", lambda: About(window).open())
        about.setMenuRole(QAction.MenuRole.AboutRole)

    @cached_property
    def manual(self) -> Manual:

        return Manual(self._window)

    def _open_manual(self, place: str) -> None:
        self.manual.open_at(place)

    def _explain_screen(self) -> None:
        self._open_manual(SCREEN_PAGES[self._screen_in_view()])
