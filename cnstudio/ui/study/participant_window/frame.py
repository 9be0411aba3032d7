"""The participant's window: one page at a time, a way to stop, and a way out for the lab."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QFrame, QLineEdit, QToolButton, QWidget

from cnstudio.study.protocol.definition import Protocol
from cnstudio.ui.study.participant_window.pages import Actions, button_text, buttons_for
from cnstudio.ui.widgets.controls import button, column, frame, label, row
from cnstudio.ui.widgets.theme import LIGHT, style_sheet
from cnstudio.ui.widgets.waiting import when_free

_COLUMN_IN_LINES = 46
_TEXT, _HEADING, _MUTED = 1.6, 2.1, 1.25  # times the app's font, as in the theme
# Every laptop shows a participant the same colours, whatever its theme.
_LIGHT_PALETTE = f"""
* {{ color: {LIGHT.text}; }}
* {{ selection-color: {LIGHT.on_accent}; selection-background-color: {LIGHT.accent}; }}
QScrollArea, QScrollArea > QWidget {{ background: {LIGHT.page}; }}
QPushButton:disabled {{ color: {LIGHT.faded}; }}
"""
_ENLARGED = """
#participant QLabel, #participant QPushButton {{ font-size: {}pt; }}
#participant QLabel[kind="heading"] {{ font-size: {}pt; }}
#participant QLabel[kind="muted"] {{ font-size: {}pt; }}
"""


class Frame(QFrame):
    """Its questions are asked within the window, as a dialog would take the focus from it."""

    stop_wanted = Signal()
    leaving = Signal()
    _checked = Signal(object, object)  # the question that was answered, and the verdict

    def __init__(
        self, protocol: Protocol, type_size: int, is_passphrase: Callable[[str], bool] | None
    ) -> None:
        """With no passphrase to check, as in a preview, anyone may leave."""
        super().__init__()
        self.setObjectName("participant")
        self._words = words = protocol.wording
        self.setWindowTitle(words.window_title)
        if protocol.right_to_left:
            self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        points = self.font().pointSizeF() * type_size / 100
        self.font_points = _TEXT * points
        sizes = _ENLARGED.format(*(points * each for each in (_TEXT, _HEADING, _MUTED)))
        self.setStyleSheet(_LIGHT_PALETTE + style_sheet(LIGHT) + sizes)
        self.page: QWidget | None = None
        self.question: QWidget | None = None
        self.title = label(kind="muted")
        self.stop_button = button(button_text(words.stop), self.stop_wanted.emit)
        self.stop_button.setAccessibleDescription(words.stop_taking_part)
        self.leaving_warning = ""
        self.is_over = False  # then leaving loses nothing, and shows nothing, so anyone may
        self._is_passphrase = is_passphrase
        self._may_close = False
        # Not a wait, whose dialog would take the keyboard from a trial that may yet go on.
        self._checking = ThreadPoolExecutor(1, "passphrase")
        self._checked.connect(self._take_verdict, Qt.ConnectionType.QueuedConnection)
        way_out = QToolButton()
        way_out.setText(button_text(words.researcher) if is_passphrase else "End the preview")
        way_out.clicked.connect(self.ask_to_leave)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self._escape)
        centre = QWidget()
        centre.setMaximumWidth(_COLUMN_IN_LINES * self.fontMetrics().height() * type_size // 100)
        self._centre = column(centre, (0, 8, 0, 36), spacing=12)
        middle = row(None, (centre, 100), None, margins=(24, 0, 24, 0))
        top = row(self.title, None, way_out, self.stop_button, margins=(24, 14, 24, 0), spacing=16)
        column(self).add(top, (middle, 1))

    def show_page(self, page: QWidget, title: str = "") -> None:
        self.dismiss_question()
        old, self.page = self.page, page
        self.title.setText(title)
        self._centre.insertWidget(0, page, 1)
        page.show()
        page.setFocus()  # before the old one goes, or the focus would pass to a button
        if old:
            self._remove(old)
        self._centre.activate()
        self.repaint()

    def ask(self, question: str, actions: Actions, entry: QLineEdit | None = None) -> None:
        self.dismiss_question()
        self.question = frame("card")
        buttons = buttons_for(actions)
        layout = column(self.question, (18, 14, 18, 14), spacing=10)
        # On the left, so that a second click on the page's button does not answer it.
        layout.add(label(question, wrap=True), row(*filter(None, [entry]), *buttons, None))
        self._centre.addWidget(self.question)
        self.question.show()
        (entry or buttons[0]).setAccessibleDescription(question)
        (entry or buttons[0]).setFocus()

    def dismiss_question(self) -> None:
        if self.question:
            if self.page:
                self.page.setFocus()
            self._remove(self.question)
            self.question = None

    def ask_to_leave(self, *, again: bool = False) -> None:
        if not (is_passphrase := self._is_passphrase):
            self.leaving.emit()
            return
        words, back = self._words, (self._words.back, self.dismiss_question)
        if self.is_over:
            self.ask(words.lock_question, [back, (words.leave, self.leaving.emit)])
            return
        entry = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        entry.setAccessibleName(words.passphrase_name)

        def check() -> None:
            if not entry.isReadOnly():
                entry.setReadOnly(True)
                verdict = self._checking.submit(is_passphrase, entry.text())
                verdict.add_done_callback(partial(self._checked.emit, self.question))

        entry.returnPressed.connect(check)
        asked = words.wrong_passphrase if again else words.passphrase_question
        self.ask(f"{asked} {self.leaving_warning}".strip(), [back, (words.leave, check)], entry)

    def shut(self) -> None:
        self._checking.shutdown()
        self.question, self._may_close = None, True
        self.close()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            event.ignore()
            self.ask_to_leave()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the keyboard, which Qt does only in a dialog."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat()
        if is_enter and isinstance(focused := self.focusWidget(), QAbstractButton):
            focused.click()
        else:
            super().keyPressEvent(event)

    def _take_verdict(self, question: QWidget, is_right: Future[bool]) -> None:
        def act() -> None:
            if question is not self.question:  # the run has gone on meanwhile
                return
            if is_right.result():
                self.leaving.emit()
            else:
                self.ask_to_leave(again=True)

        when_free(act)

    def _escape(self) -> None:
        if self.question or self._is_passphrase:
            self.dismiss_question()
        else:
            self.leaving.emit()

    def _remove(self, widget: QWidget) -> None:
        self._centre.removeWidget(widget)
        widget.hide()
        widget.deleteLater()
