"""A new theme reaches every screen, though only the one in view changes at once."""

import pytest
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel

from cnstudio.ui.widgets.theme import DARK, LIGHT, choose_theme

pytestmark = pytest.mark.usefixtures("no_models")


def muted_colours(screen):
    labels = [each for each in screen.findChildren(QLabel) if each.property("kind") == "muted"]
    return {each.palette().color(QPalette.ColorRole.WindowText).name() for each in labels}


def test_hidden_screens_follow_between_events(start, qtbot):
    window = start()
    window.go_to(hidden := window.study)
    window.go_to(window.write)
    for name, theme in (("dark", DARK), ("system", LIGHT)):
        choose_theme(name)
        assert window.rail.grab().toImage().pixelColor(1, 1).name() == theme.panel
        qtbot.waitUntil(lambda theme=theme: muted_colours(hidden) == {theme.muted})
        assert hidden.grab().toImage().pixelColor(hidden.width() - 1, 1).name() == theme.page
