"""A judge's window: one text at a time, with nothing of who wrote it or how it scored."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QGridLayout,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from cnstudio.analysis.rating.blinding import Mark
from cnstudio.analysis.rating.scales import Assignment
from cnstudio.analysis.sources import Source
from cnstudio.ui.widgets.controls import (
    button,
    column,
    label,
    primary_button,
    row,
    set_style_flag,
    telling_failure,
)
from cnstudio.ui.widgets.theme import SERIFS, current_theme
from cnstudio.ui.widgets.waiting import waited_for

_COLUMN_IN_LINES = 48


class RatingDialog(QDialog):
    """Each rating is saved as it is given, and a judge who comes back goes on where they were."""

    ABANDONED = 2

    def __init__(self, parent: QWidget, source: Source, task: Assignment) -> None:
        judge, scales, _ = task
        self._texts, self._ratings = waited_for(  # this may fail, and leave no dialog
            parent, "Reading", lambda: (source.texts_to_rate(task), source.ratings())
        )
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Blind rating")
        self.setModal(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._source, self._judge, self._scales = source, judge, scales
        self._codes = list(self._texts)
        self._place = self._scale = 0
        begun, places = {mark.code for mark in self._ratings}, enumerate(self._codes)
        self._unfinished = {at for at, code in places if code not in begun or self._missing(at)}
        self.heading, self.progress = label(kind="heading"), label(kind="muted")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The text to rate")
        font = self.text.font()
        font.setFamilies(SERIFS)
        font.setPointSizeF(font.pointSizeF() * 1.3)
        self.text.setFont(font)
        self.text.document().setDocumentMargin(16)
        self.names = [label(scale.name.capitalize()) for scale in scales]
        self.choices = [QButtonGroup(self) for _ in scales]
        self.back_button = button("Back", lambda: self._show(self._place - 1))
        self.next_button = primary_button("Next", self._go_on)
        self.next_button.setDefault(True)
        self._lay_out()
        for points in range(1, scales[0].points + 1):
            key = QShortcut(QKeySequence(str(points)), self, autoRepeat=False)
            key.activated.connect(partial(self._type, points))
        back = QShortcut(QKeySequence(Qt.Key.Key_Backspace), self)
        back.activated.connect(lambda: self._show_ratings(max(self._scale - 1, 0)))
        self._show(min(self._unfinished, default=0))

    def abandon(self) -> None:
        """Its study has been locked."""
        self.text.clear()
        self._texts.clear()
        self.done(self.ABANDONED)

    def _mark(self, place: int, scale: int) -> Mark:
        return Mark(self._codes[place], self._judge, self._scales[scale].key)

    def _missing(self, place: int) -> list[int]:
        return [n for n in range(len(self._scales)) if self._mark(place, n) not in self._ratings]

    def _show(self, place: int) -> None:
        self._place = place
        self.heading.setText(f"Text {place + 1:,} of {len(self._codes):,}")
        self.text.setPlainText(self._texts[self._codes[place]])
        self.back_button.setEnabled(place > 0)
        self._show_ratings(next(iter(self._missing(place)), 0))

    def _show_ratings(self, current: int) -> None:
        """`current` is the scale that the next digit answers, or one past the last."""
        self._scale = current
        for number, (name, group) in enumerate(zip(self.names, self.choices, strict=True)):
            given = self._ratings.get(self._mark(self._place, number))
            group.setExclusive(False)
            for choice in group.buttons():
                choice.setChecked(group.id(choice) == given)
            group.setExclusive(True)
            pointer = "▸ " if number == current else ""
            name.setText(f"{pointer}{self._scales[number].name.capitalize()}")
            set_style_flag(name, "marked", number == current)
        left, count = len(self._unfinished), len(self._codes)
        self.progress.setText(f"{self._judge} has rated {count - left:,} of {count:,}")
        self.next_button.setText("Finish" if self._following() is None else "Next")
        self.next_button.setFocus()

    def _following(self) -> int | None:
        """The next text, and after the last one any that was skipped."""
        if self._place + 1 < len(self._codes):
            return self._place + 1
        return min(self._unfinished - {self._place}, default=None)

    def _go_on(self) -> None:
        if (place := self._following()) is None:
            self.accept()
        else:
            self._show(place)

    def _type(self, points: int) -> None:
        if len(self._scales) == 1:  # a second digit can only be a correction
            self._rate(0, points)
        elif self._scale < len(self._scales):  # a stray digit must not change the first rating
            self._rate(self._scale, points)

    def _rate(self, scale: int, points: int) -> None:
        mark, current = self._mark(self._place, scale), scale
        with telling_failure(self):
            self._source.keep({mark: points})
            self._ratings[mark], current = points, scale + 1
        if not self._missing(self._place):
            self._unfinished.discard(self._place)
        self._show_ratings(current)

    def _lay_out(self) -> None:
        grid, points = QGridLayout(), self._scales[0].points
        grid.setSpacing(6)
        theme = current_theme()
        chosen = f":checked {{ background: {theme.accent}; color: {theme.on_accent}; font: bold; }}"
        for number, (scale, group) in enumerate(zip(self._scales, self.choices, strict=True)):
            grid.addWidget(self.names[number], number, 0)
            grid.addWidget(label(scale.question, "muted", wrap=True), number, 1)
            for value in range(1, points + 1):
                choice = QPushButton(str(value), autoDefault=False)
                choice.setCheckable(True)
                choice.setStyleSheet(chosen)
                choice.setFixedWidth(2 * self.fontMetrics().height())
                choice.setAccessibleName(f"{scale.name}: {value} of {points}")
                choice.setAccessibleDescription(scale.question)
                group.addButton(choice, value)
                grid.addWidget(choice, number, 1 + value)
            group.idClicked.connect(partial(self._rate, number))
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(0, 6 * self.fontMetrics().height())
        typing = (
            "the digits, then Enter. Backspace goes up"
            if self._scales[1:]
            else "a digit, then Enter"
        )
        keys = f"1 is very low and {points} very high. Type {typing}."
        page = QWidget()
        page.setMaximumWidth(_COLUMN_IN_LINES * self.fontMetrics().height())
        layout = column(page, (0, 24, 0, 24), spacing=16)
        stop = button("Stop for now", self.reject)
        layout.add(row(self.heading, None, self.progress), (self.text, 1), grid)
        layout.add(row(label(keys, "small"), None, stop, self.back_button, self.next_button))
        self.setLayout(row(None, (page, 100), None, margins=(20, 0, 20, 0)))
        if parent := self.parentWidget():
            self.setGeometry(parent.window().geometry())
