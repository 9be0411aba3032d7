"""Using the participant's screen, and the researcher's dialogs, as people would."""

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit
from shiboken6 import isValid

from cnstudio.ui.study.participant_window.questions import QuestionsPage
from cnstudio.ui.study.participant_window.trial import TrialPage

ANSWERS = {"distracted": 2, "rushed": 3, "sound_heard": 1}


def wait_until(condition, seconds=30):
    for _ in range(seconds * 100):
        if condition():
            return
        QTest.qWait(10)
    raise TimeoutError(condition)


def in_an_event_loop(act):
    """As in the app. Outside one, a slow wait deletes what has closed while it is still in use."""

    def act_and_end():
        try:
            act()
        finally:
            loop.quit()

    loop = QEventLoop()
    QTimer.singleShot(0, act_and_end)
    loop.exec()


def buttons(parent, text):
    every = parent.findChildren(QAbstractButton)
    return [each for each in every if each.isVisible() and each.text() == text]


def click(parent, text):
    wait_until(lambda: any(each.isEnabled() for each in buttons(parent, text)))
    (button,) = buttons(parent, text)
    in_an_event_loop(lambda: QTest.mouseClick(button, Qt.MouseButton.LeftButton))


def shown(parent):
    return "\n".join(each.text() for each in parent.findChildren(QLabel) if each.isVisible())


def dialog():
    wait_until(QApplication.activeModalWidget)
    return QApplication.activeModalWidget()


def submit(**values):
    """Fills in the dialog that is open. Returns its complaint, if it stays open."""
    form = dialog()
    form.form.fill(values)
    in_an_event_loop(form.go.click)
    return form.problem.text() if isValid(form) else ""  # once closed, it may be deleted already


def dismiss():
    """Closes a message, and returns it."""
    box = dialog()
    text = shown(box)
    box.accept()
    return text


def type_keys(frame, text):
    QTest.keyClicks(frame.focusWidget(), text)


def advance(frame, text="I walked.", answers=ANSWERS):
    """Does what the page asks. Returns False at the end."""
    page = frame.page
    if isinstance(page, TrialPage):
        type_keys(frame, text)
        click(frame, "Done")
        click(frame, "I have finished")
    elif not frame.stop_button.isVisible():
        return False
    elif page.buttons:
        if isinstance(page, QuestionsPage):
            for name, scale in page.scales.items():
                if name in answers:
                    QTest.mouseClick(scale.button(answers[name]), Qt.MouseButton.LeftButton)
        click(frame, page.buttons[-1].text())
        if frame.page is page and frame.question:
            click(frame, "Go on without")
    wait_until(lambda: frame.page is not page)
    return True


def advance_to_trial(frame, number):
    while not (isinstance(frame.page, TrialPage) and frame.page.task.number == number):
        assert advance(frame)
    return frame.page


def leave(frame, passphrase=None):
    """A run that is over asks for none."""
    click(frame, "Researcher")
    for entry in (question := frame.question).findChildren(QLineEdit):
        entry.setText(passphrase)
    click(frame, "Leave")
    wait_until(lambda: frame.question is not question)
