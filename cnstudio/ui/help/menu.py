"""The Help menu. Each entry imports what it shows, so that none of it delays the start."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cnstudio.ui.help.tour import Tour

if TYPE_CHECKING:
    from cnstudio.ui.help.manual import Manual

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
    "models": "files-and-corpora.md#models",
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
        menu.addAction("&Diagnostics…", self._show_diagnostics)
        about = menu.addAction("&About CN Studio", self._show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    @cached_property
    def manual(self) -> "Manual":
        from cnstudio.ui.help.manual import Manual

        return Manual(self._window)

    def _open_manual(self, place: str) -> None:
        self.manual.open_at(place)

    def _explain_screen(self) -> None:
        self._open_manual(SCREEN_PAGES[self._screen_in_view()])

    def _show_diagnostics(self) -> None:
        from cnstudio.ui.help.diagnostics_dialog import DiagnosticsDialog

        DiagnosticsDialog(self._window).open()

    def _show_about(self) -> None:
        from cnstudio.ui.help.about import About

        About(self._window).open()
