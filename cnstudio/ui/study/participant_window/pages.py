"""The pages that a participant reads."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from cnstudio.study.protocol.wording import Wording, filled
from cnstudio.ui.widgets.controls import (
    button,
    column,
    label,
    one_shot,
    primary_button,
    row,
    scrolling,
)

# A page's buttons wait this long, or a double click would skip it.
SETTLING_MILLISECONDS = 400
Actions = Sequence[tuple[str, Callable[[], object]]]


def clock_text(milliseconds: int) -> str:
    return "{}:{:02}".format(*divmod(-(-milliseconds // 1000), 60))


def button_text(words: str) -> str:
    """Qt would take an ampersand for the mark of a shortcut."""
    return words.replace("&", "&&")


def buttons_for(actions: Actions) -> list[QPushButton]:
    """The last is the one that goes on."""
    *others, last = ((button_text(words), action) for words, action in actions)
    return [*(button(*each) for each in others), primary_button(*last)]


class TextPage(QWidget):
    """It takes the keys itself, so that words typed after a deadline press nothing."""

    def __init__(self, heading: str, text: str, actions: Actions, footnote: str = "") -> None:
        super().__init__()
        content = QWidget()
        content.setObjectName("page")
        self.body = column(content, (0, 0, 12, 0), spacing=16)
        self.body.add((None, 2), label(heading, "heading", wrap=True))
        for paragraph in filter(str.strip, text.split("\n\n")):
            self.body.addWidget(label(paragraph.strip(), wrap=True))
        self.body.addStretch(3)
        self.footnote = label(footnote, "muted", wrap=True)
        self.buttons = buttons_for(actions) if actions else []
        self.area = area = scrolling(content)
        footer = row((self.footnote, 1), *self.buttons, spacing=12)
        column(self, spacing=16).add((area, 1), footer)
        area.setAccessibleName(f"{heading}. {text}")
        self.setFocusProxy(area)
        self._allow(False)
        self._settling = one_shot(self, SETTLING_MILLISECONDS, lambda: self._allow(True))
        self._settling.start()

    def _allow(self, allowed: bool) -> None:
        for each in self.buttons:
            each.setEnabled(allowed)


class BreakPage(TextPage):
    def __init__(
        self, text: str, seconds: int, words: Wording, go_on: Callable[[], object]
    ) -> None:
        super().__init__(words.break_heading, text, [(words.next_page, go_on)])
        self._words = words
        self._settling.start(1000 * seconds)
        self._end = QDeadlineTimer(1000 * seconds)
        ticks = QTimer(self, interval=200)
        ticks.timeout.connect(self._tick)
        ticks.start()
        self._tick()

    def _tick(self) -> None:
        left = self._end.remainingTime()
        self.footnote.setText(
            filled(self._words.break_wait, time=clock_text(left))
            if left
            else self._words.break_over
        )
