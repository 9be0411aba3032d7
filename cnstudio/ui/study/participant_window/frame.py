"""The participant's window: one page at a time, a way to stop, and a way out for the lab."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLineEdit, QToolButton, QWidget

from cnstudio.ui.study.participant_window.pages import Actions, buttons_for
from cnstudio.ui.widgets.controls import button, column, frame, label, row

_COLUMN_IN_LINES = 46


class Frame(QFrame):
    """Its questions are asked within the window, as a dialog would take the focus from it."""

    stop_wanted = Signal()
    leaving = Signal()

    def __init__(self, is_passphrase: Callable[[str], bool] | None) -> None:
        """With no passphrase to check, as in a preview, anyone may leave."""
        super().__init__()
        self.setObjectName("participant")
        self.setWindowTitle("Writing study")
        self.page: QWidget | None = None
        self.question: QWidget | None = None
        self.title = label(kind="muted")
        self.stop_button = button("Stop", self.stop_wanted.emit)
        self.stop_button.setAccessibleDescription("Stop taking part")
        self.leaving_warning = ""
        self._is_passphrase = is_passphrase
        self._may_close = False
        way_out = QToolButton()
        way_out.setText("Researcher" if is_passphrase else "End the preview")
        way_out.clicked.connect(self.ask_to_leave)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self._escape)
        centre = QWidget()
        centre.setMaximumWidth(_COLUMN_IN_LINES * self.fontMetrics().height())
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
        entry = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        entry.setAccessibleName("The study's passphrase")

        def check() -> None:
            if is_passphrase(entry.text()):
                self.leaving.emit()
            else:
                self.ask_to_leave(again=True)

        entry.returnPressed.connect(check)
        asked = "That is not the passphrase." if again else "For the researcher: the passphrase."
        actions = {"Back": self.dismiss_question, "Leave": check}
        self.ask(f"{asked} {self.leaving_warning}".strip(), actions, entry)

    def shut(self) -> None:
        self._may_close = True
        self.close()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            event.ignore()
            self.ask_to_leave()

    def _escape(self) -> None:
        if self.question or self._is_passphrase:
            self.dismiss_question()
        else:
            self.leaving.emit()

    def _remove(self, widget: QWidget) -> None:
        self._centre.removeWidget(widget)
        widget.hide()
        widget.deleteLater()
