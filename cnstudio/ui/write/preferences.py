"""How the writer likes the editor: its font, light or dark, and smart punctuation."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QFont, QFontDatabase
from PySide6.QtWidgets import QFontComboBox

from cnstudio.errors import UserError
from cnstudio.ui.widgets.controls import button, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.theme import choose_theme
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.write.drafts.library import Library

USUAL_ZOOM = 100
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
_FONT, _THEME, _SMART = "font", "theme", "smart punctuation"


def apply_look(open_draft: OpenDraft) -> None:
    """Before the window is first painted."""
    library, editor = open_draft.library, open_draft.editor
    editor.set_family(library.setting(_FONT, ""))
    editor.set_zoom(library.setting("zoom", USUAL_ZOOM))
    editor.is_smart = bool(library.setting(_SMART, 1))
    choose_theme(library.setting(_THEME, "system"))


def remember(library: Library, name: str, value: int | str) -> None:
    with suppress(UserError):  # on a full disk the setting still holds until the app closes
        library.remember(name, value)


class Options(QActionGroup):
    """Entries of a menu, one of which is ticked and remembered."""

    chosen = Signal(str)

    def __init__(
        self, open_draft: OpenDraft, name: str, titles: Mapping[str, str], usual: str
    ) -> None:
        super().__init__(open_draft)
        stored = open_draft.library.setting(name, usual)
        self.value = stored if stored in titles else usual
        for value, title in titles.items():
            action = QAction(title, self, checkable=True)
            action.setData(value)
            action.setChecked(value == self.value)
            self.addAction(action)
        self.triggered.connect(self._choose)
        self.chosen.connect(lambda value: remember(open_draft.library, name, value))

    def _choose(self, action: QAction) -> None:
        self.value = action.data()
        self.chosen.emit(self.value)


class Preferences(QObject):
    def __init__(self, open_draft: OpenDraft) -> None:
        super().__init__(open_draft)
        self._library, self._editor = open_draft.library, open_draft.editor
        self.theme = Options(open_draft, _THEME, _THEMES, "system")
        self.theme.chosen.connect(choose_theme)
        self.smart = QAction("Smart &quotes and dashes", self, checkable=True)
        self.smart.setChecked(self._editor.is_smart)
        self.smart.toggled.connect(self._set_smart)

    def choose_font(self) -> None:
        """The draft itself shows each choice."""
        dialog, fonts = Dialog(self._editor.window(), "Font"), QFontComboBox()
        fonts.setAccessibleName("Font of the draft")
        fonts.setWritingSystem(QFontDatabase.WritingSystem.Latin)
        fonts.setCurrentFont(QFont(self._editor.fontInfo().family()))
        fonts.currentFontChanged.connect(lambda font: self._set_font(font.family()))
        usual = button("Use the usual font", lambda: self._set_font(""))
        usual.clicked.connect(dialog.accept)
        done = primary_button("Done", dialog.accept)
        layout = column(dialog, (20, 16, 20, 16), spacing=10)
        layout.add(label("For every draft on screen. It is not exported.", "muted"), fonts)
        layout.add(row(usual, None, done))
        dialog.open()

    def _set_font(self, family: str) -> None:
        self._editor.set_family(family)
        remember(self._library, _FONT, family)

    def _set_smart(self, is_on: bool) -> None:
        self._editor.is_smart = is_on
        remember(self._library, _SMART, is_on)
