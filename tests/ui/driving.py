"""Using the window as a writer would."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QInputDialog, QMessageBox

from cnstudio.scoring.scores import Status

PATIENCE_MS = 120_000


def settled(qtbot, window):
    panel = window.write.sidebar.panel
    qtbot.waitUntil(lambda: panel.scores is not None, timeout=PATIENCE_MS)
    return panel.scores


def assert_same(live, cold):
    assert (live.status, live.words, live.verdict) == (Status.OK, cold.words, cold.verdict)
    assert live.dsi == pytest.approx(cold.dsi, abs=0.00001)
    assert live.perplexity == pytest.approx(cold.perplexity, rel=0.01)
    assert live.guarded_cn == pytest.approx(cold.guarded_cn, rel=0.01)


def choose(window, entry):
    """Pick the entry of a menu."""
    actions = window.menuBar().findChildren(QAction) + window.write.findChildren(QAction)
    (action,) = [each for each in actions if each.text().replace("&", "") == entry]
    assert action.isEnabled()
    action.trigger()


def press(parent, text):
    buttons = parent.findChildren(QAbstractButton)
    (button,) = [each for each in buttons if each.isVisible() and each.text() == text]
    assert button.isEnabled()
    button.click()


def click_row(qtbot, view, number):
    place = view.visualRect(view.model().index(number, 0)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def cells(table):
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(column) for column in range(table.columnCount())] for item in items]


def answer(reply):
    """To the next dialog: the name to type, or the button to press."""

    def respond():
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QInputDialog | QMessageBox):  # it may come after a wait
            QTimer.singleShot(10, respond)
        elif isinstance(dialog, QInputDialog):
            dialog.setTextValue(reply)
            dialog.accept()
        else:
            next(button for button in dialog.buttons() if reply in button.text()).click()

    QTimer.singleShot(0, respond)


def drop(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    details = (actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(40, 40), *details))
    QApplication.sendEvent(widget, event := QDropEvent(QPointF(40, 40), *details))
    assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)


def save_to(monkeypatch, path, kind=""):
    """The system's own file dialog is not ours to drive."""
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), kind))
