"""A new theme reaches every screen, though only the one in view changes at once."""

import pytest
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel

from cnstudio.ui.widgets.theme import DARK, LIGHT, choose_theme

pytestmark = pytest.mark.usefixtures("no_models")


def page_and_muted_colours(screen):
    labels = [each for each in screen.findChildren(QLabel) if each.property("kind") == "muted"]
    muted = {each.palette().color(QPalette.ColorRole.WindowText).name() for each in labels}
    return screen.grab().toImage().pixelColor(screen.width() - 1, 1).name(), muted


def test_hidden_screens_follow_between_events(start, qtbot):
    window = start()
    window.go_to(hidden := window.study)
    window.go_to(window.write)
    for name, theme in (("dark", DARK), ("system", LIGHT)):
        choose_theme(name)
        assert window.rail.grab().toImage().pixelColor(1, 1).name() == theme.panel
        # Both are waited for, as the hidden widgets change in no fixed order.
        colours = (theme.page, {theme.muted})
        qtbot.waitUntil(lambda colours=colours: page_and_muted_colours(hidden) == colours)
