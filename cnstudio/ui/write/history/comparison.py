"""Two versions of a draft: what changed in the text, beside what changed in each score."""

from collections.abc import Iterator

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QWidget

from cnstudio.errors import UserError
from cnstudio.reports import wording
from cnstudio.scoring.scores import Scores
from cnstudio.ui.widgets.controls import SummaryTable, button, column, label, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.write.history.differences_view import DifferencesView
from cnstudio.ui.write.history.versions import Versions
from cnstudio.write.drafts.differences import CompareTexts
from cnstudio.write.notes.results import headline_percentiles

_WIDTH_IN_LINES = 26


class Comparison(Dialog):
    def __init__(self, parent: QWidget, versions: Versions, earlier: int, details: QAction) -> None:
        super().__init__(parent, "Compare versions")
        self.resize(parent.window().size() * 0.88)
        self._versions, self._details = versions, details
        self._listed = list(versions.all)
        self.choices = QComboBox(), QComboBox()
        self.text = DifferencesView()
        self.table = SummaryTable("Change in each score", ["", "From", "To", "Change"])
        for choice, name, first in zip(self.choices, ("From", "To"), (earlier, 0), strict=True):
            choice.setAccessibleName(name)
            choice.setMaximumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
            choice.setMinimumWidth(1)
            choice.addItems([version.titled() for version in self._listed])
            choice.setCurrentIndex(first)
            choice.currentIndexChanged.connect(self._show_text)
        self._lay_out()
        versions.changed.connect(self._show_scores)
        details.toggled.connect(self._show_scores)
        versions.comparing.report_to(done=self.text.show_pieces, failed=self.text.say)
        self.finished.connect(versions.comparing.cancel)
        self._show_text()

    def _show_text(self) -> None:
        pair = [self._listed[choice.currentIndex()] for choice in self.choices]
        self.text.say("Comparing…")
        try:
            self._versions.comparing.submit(CompareTexts(*map(self._versions.body, pair)))
        except UserError as error:
            self._versions.comparing.cancel()
            self.text.say(error)
        self._versions.score_first(pair)
        self._show_scores()

    def _show_scores(self) -> None:
        known = {version.snapshot: version.scores for version in self._versions.all}
        pair = [known.get(self._listed[each.currentIndex()].snapshot) for each in self.choices]
        rows = [_row("Words", "words", 0, pair), *_headline_rows(pair)]
        if self._details.isChecked():
            rows.append(["Verdict", *(wording.reading(e)[0] if e else "…" for e in pair), ""])
            for name, measure in wording.MEASURES.items():
                rows.append(_row(measure.title, name, measure.decimals, pair))
        self.table.show_rows(rows)

    def _lay_out(self) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.text.setFont(font)
        line = self.fontMetrics().height()
        sides = row((self.text, 1), self.table, spacing=line)
        if self.width() < 2 * _WIDTH_IN_LINES * line:
            sides.setDirection(QBoxLayout.Direction.TopToBottom)
            self.table.setFixedHeight(7 * line)
        else:
            self.table.setFixedWidth(_WIDTH_IN_LINES * line)
        layout = column(self, (20, 16, 20, 16), spacing=12)
        key = label("Removed text is struck out, and added text is underlined.", "small")
        details = QCheckBox("Details")
        details.setChecked(self._details.isChecked())
        details.toggled.connect(self._details.setChecked)
        layout.add(row(label("From"), self.choices[0], label("to"), self.choices[1], None))
        layout.add((sides, 1), row(key, None, details, button("Close", self.accept)))


def _headline_rows(pair: list[Scores | None]) -> Iterator[list[str]]:
    for place, title in enumerate(wording.HEADLINES.values()):
        ranks = [headline_percentiles(scores)[place] for scores in pair]
        shown = (wording.summary(scores)[place + 1] for scores in pair)
        before, after = (None if rank is None else round(rank) for rank in ranks)
        yield [title, *shown, wording.change(before, after, 0)]


def _row(title: str, name: str, decimals: int, pair: list[Scores | None]) -> list[str]:
    values = [getattr(scores, name, None) for scores in pair]
    shown = (
        wording.NO_SCORE if each is None else wording.figure(each, decimals) for each in values
    )
    return [title, *shown, wording.change(values[0], values[1], decimals)]
