"""A page of questions, or a questionnaire."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from cnstudio.study.protocol.wording import Wording
from cnstudio.study.running.steps import Item
from cnstudio.ui.study.participant_window.pages import TextPage, button_text
from cnstudio.ui.widgets.controls import column, label, row, set_style_flag

_SMALLER_FOR_WORDS = 0.8


class Points(QWidget):
    """An item's buttons: side by side where they fit, and otherwise one below another."""

    def __init__(self, item: Item, font_points: float) -> None:
        super().__init__()
        self.question = label(item.text, wrap=True)  # which the page puts above it
        self.group, self._values = QButtonGroup(self), list(item.points)
        style = "padding: 7px 0"
        if not item.ends:
            style = f"padding: 7px 8px; font-size: {font_points * _SMALLER_FOR_WORDS}pt"
        ends = f" (1: {item.ends[0]}; {len(item.points)}: {item.ends[1]})" if item.ends else ""
        for place, text in enumerate(item.points.values()):
            choice = QPushButton(button_text(text))
            choice.setCheckable(True)
            choice.setStyleSheet(style)
            choice.setAccessibleName(f"{item.text} {text}{ends}")
            self.group.addButton(choice, place)
        self.group.idToggled.connect(lambda: set_style_flag(self.question, "alarming", False))
        self._row = row(*self.group.buttons())
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def value(self) -> int | None:
        return self._values[self.group.checkedId()] if self.group.checkedButton() else None

    def button(self, value: int) -> QPushButton:
        found = self.group.button(self._values.index(value))
        assert isinstance(found, QPushButton)
        return found

    def clear(self) -> None:
        self.group.setExclusive(False)  # or Qt keeps one button checked
        for each in self.group.buttons():
            each.setChecked(False)
        self.group.setExclusive(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(each.sizeHint().width() + self._row.spacing() for each in self.group.buttons())
        ways = QBoxLayout.Direction
        self._row.setDirection(ways.LeftToRight if needed <= self.width() else ways.TopToBottom)


class QuestionsPage(TextPage):
    changed = Signal()

    def __init__(
        self,
        heading: str,
        introduction: str,
        items: Sequence[Item],
        words: Wording,
        font_points: float,
        go_on: Callable[[], object],
    ) -> None:
        super().__init__(heading, introduction, [(words.next_page, go_on)], words.may_skip)
        self.scales = {item.name: self._add(item, words, font_points) for item in items}

    @property
    def answers(self) -> dict[str, int]:
        return {name: each.value for name, each in self.scales.items() if each.value is not None}

    def fill(self, answers: Mapping[str, int]) -> None:
        for name, value in answers.items():
            self.scales[name].button(value).setChecked(True)

    def show_skipped(self) -> None:
        """The focus is on the page, as a key pressed on one of the points would choose it."""
        for skipped in reversed([each for each in self.scales.values() if each.value is None]):
            set_style_flag(skipped.question, "alarming", True)
            self.area.ensureWidgetVisible(skipped.parentWidget() or skipped)

    def _add(self, item: Item, words: Wording, font_points: float) -> Points:
        points, block = Points(item, font_points), QWidget()
        clearing = _clear_button(item, words)

        def take_choice(_: int, is_chosen: bool) -> None:
            if is_chosen:
                clearing.show()
                self.changed.emit()

        def clear() -> None:
            self.setFocus()  # or it would pass to a point, which the next key would choose
            clearing.hide()
            points.clear()
            self.changed.emit()

        points.group.idToggled.connect(take_choice)
        clearing.clicked.connect(clear)
        layout = column(block, (0, 8, 0, 0), spacing=6)
        layout.add(row((points.question, 1), clearing), points)
        if item.ends:
            layout.add(row(label(item.ends[0], "muted"), None, label(item.ends[1], "muted")))
        self.body.insertWidget(self.body.count() - 1, block, alignment=Qt.AlignmentFlag.AlignTop)
        return points


def _clear_button(item: Item, words: Wording) -> QToolButton:
    """Hidden until there is an answer. It keeps its room, so that nothing moves under the mouse."""
    button = QToolButton()
    button.setText(button_text(words.clear_answer))
    button.setAccessibleName(f"{words.clear_answer}: {item.text}")
    button.setStyleSheet("padding: 0 6px; text-decoration: underline")
    policy = button.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    button.setSizePolicy(policy)
    button.hide()
    return button
