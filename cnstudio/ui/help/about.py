"""About CN Studio, with the licence notices."""

from PySide6.QtWidgets import QTabWidget, QWidget

from cnstudio import __version__
from cnstudio.reports import wording
from cnstudio.ui.help.page_view import PageView, plain_view
from cnstudio.ui.help.pages import SHIPPED
from cnstudio.ui.widgets.controls import button, column, label, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.theme import icon

_SIZE_IN_LINES = (46, 35)
_ICON_IN_LINES = 3
# The second is gathered when an installer is built.
_LICENCES = {"Licence": "LICENSE", "Libraries' licences": "THIRD-PARTY-LICENCES.txt"}


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About CN Studio")
        line = self.fontMetrics().height()
        self.credits = PageView("Credits")
        self.credits.show_page(SHIPPED / "NOTICE.md")
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Notices")
        self.tabs.addTab(self.credits, "Credits")
        for title, name in _LICENCES.items():
            if (path := SHIPPED / name).is_file():
                self.tabs.addTab(plain_view(title, path.read_text(encoding="utf-8")), title)
        picture, words = label(), QWidget()
        picture.setPixmap(icon("app").pixmap(_ICON_IN_LINES * line))
        column(words, spacing=2).add(
            label(f"CN Studio {__version__}", "heading"), label(wording.CAUTION, "muted", wrap=True)
        )
        top = row(picture, (words, 1), spacing=14)
        layout = column(self, (20, 16, 20, 16), spacing=10)
        layout.add(top, (self.tabs, 1), row(None, button("Close", self.reject)))
        self.resize(*(lines * line for lines in _SIZE_IN_LINES))
