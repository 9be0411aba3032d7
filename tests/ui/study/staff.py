"""Using the Study screen as an administrator or an assistant would."""

import gc
import re

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from tests.study.simulation import PASSPHRASE, changed, quiet_protocol
from tests.ui.driving import press
from tests.ui.participant import click, dialog, leave, shown, submit, wait_until


def one_trial(**changes):
    condition = changed(changed().conditions[0], **changes)
    return quiet_protocol(
        conditions=(condition,), baseline_text="", practice_prompt="", instructions=""
    )


def unlock_with(window, passphrase=PASSPHRASE):
    window.study.unlock_page.entry.setText(passphrase)
    press(window, "Unlock")
    assert window.study.opened, window.study.unlock_page.problem.text()
    return window.study.opened


def go_to(opened, title):
    tabs = opened.tabs
    tabs.setCurrentIndex([tabs.tabText(n) for n in range(tabs.count())].index(title))
    return tabs.current


def more(opened, entry):
    """Of the chosen participant."""
    actions = opened.tabs.participants.person.menu.actions()
    next(each for each in actions if each.text() == entry).trigger()


def sit_down(opened, action="Start the run"):
    press(opened, action)
    return seated(opened)


def seated(opened):
    frame = opened.launcher.controller.frame
    wait_until(frame.isActiveWindow)
    return frame


def play():
    click(dialog(), "Play")
    wait_until(lambda: "Playing on" in shown(dialog()))


def check_sound(opened):
    play()
    assert not submit(decibels="69,5 dB", is_heard=True)
    return seated(opened)


def come_back(window, frame):
    """Leaves the run, and unlocks the study again."""
    leave(frame, key := window.study.opened.study.key.recovery_key)
    return unlock_with(window, key)


def readable(*words):
    """Those that a screen reader could get from the app's windows, whether in view or not."""
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()  # or PySide may take a new object for a deleted one that had its address
    waiting = [
        QAccessible.queryAccessibleInterface(each) for each in QApplication.topLevelWidgets()
    ]
    texts = []
    while waiting:
        if item := waiting.pop():
            kinds = (QAccessible.Text.Name, QAccessible.Text.Value, QAccessible.Text.Description)
            texts += map(item.text, kinds)
            waiting += map(item.child, range(item.childCount()))
    found = set(re.findall(r"\w+", " ".join(filter(None, texts))))
    return [word for word in words if word in found]
