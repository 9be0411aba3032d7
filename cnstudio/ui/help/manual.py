"""The manual, in a window of its own so that it can be followed beside the app."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextEdit, QWidget

from cnstudio.ui.help.page_view import PageView
from cnstudio.ui.help.pages import FOLDER, contents, search
from cnstudio.ui.widgets.controls import Notice, button, left_panel, row
from cnstudio.ui.widgets.theme import current_theme, translucent

_LIST_IN_LINES = 16
_SIZE_IN_LINES = (63, 40)
_PLACE = Qt.ItemDataRole.UserRole
_SHORTEST_MARKED = 3


class Manual(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("CN Studio manual")
        self.view = PageView("The page")
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.list = QListWidget()
        self.list.setAccessibleName("Pages")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(2)
        self.nothing = Notice("muted")
        self.back_button = button("Back", self.view.backward)
        self.back_button.setShortcut(QKeySequence.StandardKey.Back)
        self.back_button.setEnabled(False)
        self._lay_out()
        self._fill_list()
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.search.textChanged.connect(self._fill_list)
        self.search.returnPressed.connect(self._show_first_match)
        self.list.currentItemChanged.connect(self._show_item)
        self.list.itemClicked.connect(self._show_item)
        self.view.sourceChanged.connect(self._follow_page)
        self.view.backwardAvailable.connect(self.back_button.setEnabled)
        # A study hides the window, and its participant must not read how it is designed.
        window.windowHandle().visibleChanged.connect(self._leave_with_window)

    def open_at(self, place: str) -> None:
        """`place` is a page's file name, and may end in an anchor."""
        name, _, anchor = place.partition("#")
        self.search.clear()
        self.show()
        self.raise_()
        self.activateWindow()
        self.view.show_page(FOLDER / name, anchor)
        self.view.setFocus()

    def _leave_with_window(self, is_visible: bool) -> None:
        if not is_visible:
            self.hide()

    def _fill_list(self) -> None:
        self.list.clear()
        if query := self.search.text().strip():
            for page, section in search(query):
                title = " › ".join(dict.fromkeys([page.title, section.heading]))
                self._add(title, page.path, section.anchor)
        else:
            for part, pages in contents().items():
                self._add_heading(part)
                for page in pages:
                    self._add(page.title, page.path)
        self.nothing.say("" if self.list.count() else "No section has all of these words.")
        self._follow_page(self.view.source())

    def _add(self, title: str, path: Path, anchor: str = "") -> None:
        QListWidgetItem(title, self.list).setData(_PLACE, (str(path), anchor))

    def _add_heading(self, title: str) -> None:
        item = QListWidgetItem(self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        heading = Notice("section")
        heading.setAlignment(Qt.AlignmentFlag.AlignBottom)
        heading.setText(title)
        self.list.setItemWidget(item, heading)

    def _show_first_match(self) -> None:
        self.list.setCurrentRow(0)
        self.list.setFocus()

    def _show_item(self, item: QListWidgetItem | None) -> None:
        if item and (place := item.data(_PLACE)):
            self.view.show_page(Path(place[0]), place[1])

    def _follow_page(self, url: QUrl) -> None:
        if not self.search.text().strip():
            self.list.blockSignals(True)  # or the page would go back to its top
            for item in map(self.list.item, range(self.list.count())):
                if (place := item.data(_PLACE)) and Path(place[0]) == Path(url.toLocalFile()):
                    self.list.setCurrentItem(item)
            self.list.blockSignals(False)
        self._mark_matches()

    def _mark_matches(self) -> None:
        marks, document = [], self.view.document()
        for word in self.search.text().split():
            found = document.find(word)
            while len(word) >= _SHORTEST_MARKED and not found.isNull():
                mark = QTextEdit.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(translucent(current_theme().marker, 0.45))
                marks.append(mark)
                found = document.find(word, found)
        self.view.setExtraSelections(marks)

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        top = row(self.back_button, self.search)
        left = left_panel(self, _LIST_IN_LINES, top, self.nothing, (self.list, 1))
        self.setLayout(row(left, self.view, spacing=0))
        available = self.screen().availableSize()
        width, height = (lines * line for lines in _SIZE_IN_LINES)
        self.resize(min(width, available.width()), min(height, available.height() - 100))
