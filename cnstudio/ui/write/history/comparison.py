"""Two versions of a draft: what changed in the text, beside what changed in each score."""

from html import escape

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QFrame, QTextEdit, QWidget

from cnstudio.errors import UserError
from cnstudio.reports import wording
from cnstudio.scoring.scores import Scores
from cnstudio.ui.widgets.controls import SummaryTable, button, column, label, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.theme import current_theme, translucent
from cnstudio.ui.write.history.versions import Versions
from cnstudio.write.drafts.differences import Change, Piece, differences

_CONTEXT_CHARACTERS = 300
_WIDTH_IN_LINES = 24


class Comparison(Dialog):
    def __init__(self, parent: QWidget, versions: Versions, earlier: int) -> None:
        super().__init__(parent, "Compare versions")
        self.resize(parent.window().size() * 0.88)
        self._versions = versions
        self._listed = list(versions.all)
        self.choices = QComboBox(), QComboBox()
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.table = SummaryTable("Change in each score", ["", "From", "To", "Change"])
        for choice, name, first in zip(self.choices, ("From", "To"), (earlier, 0), strict=True):
            choice.setAccessibleName(name)
            choice.setMaximumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
            choice.addItems([version.title for version in self._listed])
            choice.setCurrentIndex(first)
            choice.currentIndexChanged.connect(self._show_text)
        self._lay_out()
        versions.changed.connect(self._show_scores)
        self._show_text()

    def _show_text(self) -> None:
        pair = [self._listed[choice.currentIndex()] for choice in self.choices]
        try:
            self.text.setHtml(_markup(differences(*map(self._versions.body, pair))))
        except UserError as error:
            self.text.setPlainText(str(error))
        self._versions.score_first(pair)
        self._show_scores()

    def _show_scores(self) -> None:
        known = {version.snapshot: version.scores for version in self._versions.all}
        pair = [known.get(self._listed[each.currentIndex()].snapshot) for each in self.choices]
        rows = [
            ["Verdict", *(wording.reading(each)[0] if each else "…" for each in pair), ""],
            _row("Words", "words", 0, pair),
        ]
        for name, measure in wording.MEASURES.items():
            rows.append(_row(measure.title, name, measure.decimals, pair))
        self.table.show_rows(rows)

    def _lay_out(self) -> None:
        self.text.setAccessibleName("Differences in the text")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.text.setFont(font)
        self.table.setFixedWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
        sides = row((self.text, 1), self.table, spacing=24)
        layout = column(self, (20, 16, 20, 16), spacing=12)
        key = label("Removed text is struck out, and added text is underlined.", "small")
        layout.add(row(label("From"), self.choices[0], label("to"), self.choices[1], None))
        layout.add((sides, 1), row(key, None, button("Close", self.accept)))


def _row(title: str, name: str, decimals: int, pair: list[Scores | None]) -> list[str]:
    values = [getattr(scores, name, None) for scores in pair]
    shown = (
        wording.NO_SCORE if each is None else wording.figure(each, decimals) for each in values
    )
    return [title, *shown, wording.change(values[0], values[1], decimals)]


def _markup(pieces: list[Piece]) -> str:
    if all(piece.change is Change.KEPT for piece in pieces):
        return "<p>These two versions have the same words. Italics and bold are not compared.</p>"
    theme = current_theme()
    styles = {
        change: f"text-decoration: {line}; "
        f"background-color: {translucent(colour, 0.22).name(QColor.NameFormat.HexArgb)}"
        for change, line, colour in (
            (Change.REMOVED, "line-through", theme.marker),
            (Change.ADDED, "underline", theme.accent),
        )
    }
    parts = []
    for change, text in pieces:
        if change is Change.KEPT:
            parts.append(escape(_abridged(text)))
        else:  # a changed paragraph break is invisible without its sign
            shown = escape(text).replace("\u2029", "¶\u2029")
            parts.append(f'<span style="{styles[change]}">{shown}</span>')
    body = "".join(parts).replace("\u2029", "<br><br>").replace("\u2028", "<br>")
    return f'<p style="white-space: pre-wrap; line-height: 125%">{body}</p>'


def _abridged(kept: str) -> str:
    if len(kept) <= 4 * _CONTEXT_CHARACTERS:
        return kept
    opening = kept[:_CONTEXT_CHARACTERS].rpartition(" ")[0]
    closing = kept[-_CONTEXT_CHARACTERS:].partition(" ")[2]
    skipped = len(kept[len(opening) : len(kept) - len(closing)].split())
    return f"{opening} …\u2029[{wording.counted(skipped, 'unchanged word')}]\u2029… {closing}"
