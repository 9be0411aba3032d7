"""The pages that a participant reads and answers."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QDeadlineTimer, Qt, QTimer
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from cnstudio.study.protocol.definition import Question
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
Actions = Mapping[str, Callable[[], object]]


def clock_text(milliseconds: int) -> str:
    return "{}:{:02}".format(*divmod(-(-milliseconds // 1000), 60))


def buttons_for(actions: Actions) -> list[QPushButton]:
    """The last is the one that goes on."""
    *others, last = actions.items()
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
        self.footnote = label(footnote, "muted")
        self.buttons = buttons_for(actions) if actions else []
        area = scrolling(content)
        footer = row(self.footnote, None, *self.buttons, spacing=12)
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
    def __init__(self, text: str, seconds: int, go_on: Callable[[], object]) -> None:
        super().__init__("A short break", text, {"Continue": go_on})
        self._settling.start(1000 * seconds)
        self._end = QDeadlineTimer(1000 * seconds)
        ticks = QTimer(self, interval=200)
        ticks.timeout.connect(self._tick)
        ticks.start()
        self._tick()

    def _tick(self) -> None:
        left = self._end.remainingTime()
        self.footnote.setText(
            f"You can go on in {clock_text(left)}" if left else "Go on when you are ready"
        )


class QuestionsPage(TextPage):
    def __init__(
        self, heading: str, questions: Sequence[Question], take: Callable[[dict[str, int]], object]
    ) -> None:
        actions = {"Continue": lambda: take(self.answers)}
        super().__init__(heading, "", actions, "You may leave a question unanswered.")
        self.scales = {question.name: self._add(question) for question in questions}

    @property
    def answers(self) -> dict[str, int]:
        return {
            name: each.checkedId() for name, each in self.scales.items() if each.checkedButton()
        }

    def _add(self, question: Question) -> QButtonGroup:
        scale, block = QButtonGroup(self), QWidget()
        for point in range(1, question.points + 1):
            choice = QPushButton(str(point))
            choice.setCheckable(True)
            choice.setStyleSheet("padding: 7px 0")
            choice.setAccessibleName(
                f"{question.text} {point}, where 1 is {question.lowest} and {question.points} is "
                f"{question.highest}"
            )
            scale.addButton(choice, point)
        layout = column(block, spacing=6)
        layout.add(label(question.text, wrap=True), row(*scale.buttons()))
        layout.add(row(label(question.lowest, "muted"), None, label(question.highest, "muted")))
        self.body.insertWidget(self.body.count() - 1, block, alignment=Qt.AlignmentFlag.AlignTop)
        return scale
