"""The texts sampled at one temperature, shaded by surprise."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QTextEdit

from cnstudio.reports import wording
from cnstudio.reports.document import Prose
from cnstudio.reports.web_page import shaded
from cnstudio.scoring.scores import SENSELESS
from cnstudio.temperature.sweep import Sample
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.plots import palette_of
from cnstudio.ui.widgets.theme import current_theme
from cnstudio.worker.messages import Priority
from cnstudio.write.jobs import MarkTexts
from cnstudio.write.notes.results import Marks


class TextsView(QTextEdit):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("The texts at the chosen temperature")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.marks: dict[str, Marks] = {}
        self._samples: list[Sample] = []
        self._is_detailed = False
        self._slot = JobSlot(jobs, Priority.AWAITED)
        self._slot.updated.connect(self._add_marks)

    def show_samples(self, samples: Sequence[Sample], corpus: str, is_detailed: bool) -> None:
        ranked = sorted(samples, key=lambda each: -(each.scores.guarded_cn or 0))
        if (ranked, is_detailed) == (self._samples, self._is_detailed):
            return
        self._samples, self._is_detailed = ranked, is_detailed
        texts = [each.text for each in ranked]
        self.marks = {text: self.marks[text] for text in texts if text in self.marks}
        if not self.marks:
            self.clear()  # and so back to the top
        self._slot.submit(MarkTexts([text for text in texts if text not in self.marks], corpus))
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and not self.document().isEmpty():
            self._draw()

    def _add_marks(self, marked: tuple[str, Marks]) -> None:
        self.marks[marked[0]] = marked[1]
        self._draw()

    def _draw(self) -> None:
        theme, place, parts = current_theme(), self.verticalScrollBar().value(), []
        for number, sample in enumerate(self._samples, 1):
            marks = self.marks.get(sample.text)
            text = shaded(
                Prose(sample.text, marks.shades() if marks else []), palette_of(theme)
            ).strip()
            heading = f"Text {number}"
            if self._is_detailed or sample.scores.verdict in (None, *SENSELESS):
                heading += f" · {escape(wording.one_line(sample.scores))}"
            parts.append(f'<p style="color: {theme.muted}; margin-bottom: 0">{heading}</p>')
            parts.append(f'<p style="margin-top: 2px; white-space: pre-wrap">{text}</p>')
        self.setHtml("".join(parts))
        self.verticalScrollBar().setValue(place)
