"""Every screen fits a laptop's, with nothing cut off at the side."""

from functools import partial

import pytest
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QScrollArea

from cnstudio.ui.shell.app import set_up


@pytest.fixture
def wide_font(app):
    """Debian's only font is wide for its height, by which the panels are sized."""
    usual = app.font()
    app.setFont(QFont("DejaVu Sans", 10))
    set_up(app)
    yield
    app.setFont(usual)
    set_up(app)


def check_widths(window, screen):
    for area in filter(QScrollArea.isVisible, window.findChildren(QScrollArea)):
        assert area.widget().width() <= area.viewport().width(), screen


def test_every_screen_fits_in_a_wide_font(wide_font, start, qtbot):
    (window := start()).resize(1280, 728)
    for button in window.rail.buttons.buttons():
        button.click()
        qtbot.wait(50)
        qtbot.waitUntil(partial(check_widths, window, button.text()))
        assert (window.width(), window.height()) == (1280, 728)
