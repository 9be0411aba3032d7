"""Asking whether a number such as -99 marks a missing value."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cnstudio.analysis.cells import quoted
from cnstudio.analysis.missing_codes import Codes
from cnstudio.reports.apa import listed
from cnstudio.ui.widgets.controls import Notice, button, row

_COLUMNS_NAMED = 4


class CodesQuestion(QWidget):
    answered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.codes = Codes()
        self.question = Notice()
        self._code = ""
        missing = button("It is missing", lambda: self._answer(missing=[self._code]))
        real = button("It is real", lambda: self._answer(real=[self._code]))
        self.setLayout(row((self.question, 1), missing, real))

    def ask(self, unclear: Mapping[str, Sequence[float]]) -> None:
        """About one code at a time."""
        self.setVisible(bool(unclear))
        if unclear:
            code = next(iter(unclear.values()))[0]
            names = listed([quoted(n) for n in unclear if code in unclear[n]], _COLUMNS_NAMED)
            self._code = f"{code:.0f}"
            self.question.say(f"{self._code} lies far outside the other values of {names}.")

    def _answer(self, missing: Sequence[str] = (), real: Sequence[str] = ()) -> None:
        self.hide()
        self.codes = Codes((*self.codes.missing, *missing), (*self.codes.real, *real))
        self.answered.emit()
