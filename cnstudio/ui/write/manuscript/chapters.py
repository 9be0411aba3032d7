"""The table of a long text's chapters and scenes."""

from PySide6.QtWidgets import QWidget

from cnstudio.reports import wording
from cnstudio.ui.widgets.controls import SummaryTable, column, label
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.write.explanations import of_chapters
from cnstudio.write.notes.results import Chapter, Outline

_TOO_SHORT = "Once the text is over about 500 words, its chapters and scenes are listed here."
_UNDIVIDED = "Once the text has two chapters or scenes, they are listed here."
_HOW = "Start a chapter with a line such as “Chapter 2” or “# Any title”, and a scene with “* * *”."
_USE = "Percentiles. Click to go to a chapter; double-click or press Enter to select it."


class ChaptersTab(QWidget):
    def __init__(self, editor: Editor, live: LiveScores) -> None:
        super().__init__()
        self.chapters: list[Chapter] = []
        self.table = SummaryTable("Chapters and scenes", ["Chapter", *wording.SUMMARY_TITLES])
        self.table.wrap_names()
        self.note = label(kind="muted", wrap=True)
        self.note.setContentsMargins(6, 4, 6, 0)
        self._editor = editor
        column(self, (0, 6, 0, 0), spacing=4).add((self.table, 1000), self.note, None)
        self.table.itemClicked.connect(self._go_to)
        self.table.itemActivated.connect(self._select)
        live.outlined.connect(self._show_outline)
        live.restarted.connect(self._show_outline)
        self._show_outline()

    def _show_outline(self, outline: Outline | None = None) -> None:
        self.chapters = outline.chapters if outline else []
        self.table.show_rows(of_chapters(self.chapters))
        self.table.setVisible(bool(self.chapters))
        why_none = _UNDIVIDED if outline else _TOO_SHORT
        self.note.setText(_USE if self.chapters else f"{why_none} {_HOW}")

    def _go_to(self) -> None:
        if (number := self.table.current_row()) is not None:
            self._editor.go_to(self.chapters[number].start)

    def _select(self) -> None:
        if (number := self.table.current_row()) is not None:
            self._editor.go_to(self.chapters[number].start, self.chapters[number].end)
            self._editor.setFocus()
