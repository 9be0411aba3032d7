"""What would move the scores, and the sentences that do most and least for them."""

import re
import textwrap

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from cnstudio.scoring.scores import Scores, Status
from cnstudio.ui.widgets.controls import column, label, one_shot, scrolling, set_stale
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor
from cnstudio.worker.messages import Priority
from cnstudio.write import explanations
from cnstudio.write.jobs import FindReasons
from cnstudio.write.notes.results import Quote, Reasons

_PAUSE_MS = 300  # so that the worker is not busy when the next key comes
_LONGEST_QUOTE = 160
_PUNCTUATION = re.compile(r"[^\w\s]*")
_EMPTY = "Once the draft has scores, this says where they come from."


class _Quoted(QWidget):
    """A sentence of the draft. A click goes to it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.title, self.advice = label(kind="section"), label(kind="muted", wrap=True)
        self.sentence = label(kind="quote", wrap=True)
        self._editor = editor
        self._quote = Quote(0, "")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        column(self, (0, 10, 0, 0), spacing=3).add(self.title, self.sentence, self.advice)

    def show_quote(self, title: str, quote: Quote, advice: str) -> None:
        self._quote = quote
        self.title.setText(title)
        # A quote runs from word to word, so its own quotation marks lie outside it.
        text, end = self._editor.text(), quote.start + len(quote.text)
        before = _PUNCTUATION.findall(text[max(quote.start - 6, 0) : quote.start][::-1])[0][::-1]
        whole = before + quote.text + _PUNCTUATION.findall(text[end : end + 6])[0]
        self.sentence.setText(textwrap.shorten(whole, _LONGEST_QUOTE, placeholder="…"))
        self.advice.setText(advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        start, text = self._quote
        if self._editor.text().startswith(text, start):
            self._editor.go_to(start)
            self._editor.setFocus()


class WhyTab(QWidget):
    def __init__(self, editor: Editor, live: LiveScores) -> None:
        super().__init__()
        self.reasons: Reasons | None = None  # of the text as it is now
        self.reading = label(wrap=True)
        self.scope = label("Below: the passage at the cursor.", "small")
        self.quotes = [_Quoted(editor) for _ in range(3)]
        self._editor = editor
        self._details = QWidget()
        self._live = live
        self._is_scored = False
        self._slot = live.slot(Priority.BRIEF)
        self._slot.done.connect(self._show_reasons)
        self._pause = one_shot(self, _PAUSE_MS, self._request)
        self._lay_out()
        live.restarted.connect(self._clear)
        live.failed.connect(self._clear)
        live.outdated.connect(self._fade)
        live.scored.connect(self._show_scores)
        live.moved.connect(self._follow_cursor)
        self._clear()

    def showEvent(self, event: QShowEvent) -> None:
        self._request()

    def _labels(self) -> list[QLabel]:
        return [self.reading, *(each.sentence for each in self.quotes)]

    def _clear(self) -> None:
        self._fade()
        self._details.hide()
        self.reading.setText(_EMPTY)

    def _fade(self) -> None:
        self.reasons, self._is_scored = None, False
        self._slot.disregard()
        for each in self._labels():
            set_stale(each, True)

    def _show_scores(self, scores: Scores) -> None:
        if scores.status is Status.OK:
            self._is_scored = True
            self.reading.setText("\n\n".join(explanations.plain_reading(scores)))
            set_stale(self.reading, False)
            self._pause.start()
        elif scores.status is not Status.PARTIAL:
            self._clear()

    def _follow_cursor(self) -> None:
        if self.reasons and self.reasons.by_passage:
            self._request()

    def _request(self) -> None:
        if self.isVisible() and self._is_scored:
            live = self._live
            request = live.request(live.selection, 0) if live.selection else live.request()
            self._slot.submit(FindReasons(request))

    def _show_reasons(self, reasons: Reasons) -> None:
        self.reasons = reasons
        quotes = explanations.of_quotes(reasons)
        offset = self._editor.selection()[0] if self._live.selection else 0
        for place, shown in enumerate(self.quotes):
            shown.setVisible(place < len(quotes))
        for shown, (title, quote, advice) in zip(self.quotes, quotes, strict=False):
            shown.show_quote(title, quote._replace(start=offset + quote.start), advice)
            set_stale(shown.sentence, False)
        self.scope.setVisible(reasons.by_passage)
        self._details.show()

    def _lay_out(self) -> None:
        details = column(self._details, (0, 6, 0, 0), spacing=2)
        details.add(self.scope, *self.quotes)
        content = QWidget()
        column(content, (0, 10, 4, 0)).add(self.reading, self._details, (None, 0))
        area = scrolling(content)
        area.setAccessibleName("Why this score")
        column(self).addWidget(area)
