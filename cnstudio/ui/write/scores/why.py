"""The reading in plain words, the nearest texts and topic, and the most distant ideas."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from cnstudio.scoring.scores import Scores, Status
from cnstudio.ui.widgets.controls import column, label, one_shot, scrolling, set_stale
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority
from cnstudio.write import explanations
from cnstudio.write.jobs import FindReasons
from cnstudio.write.notes.results import Reasons

_PAUSE_MS = 300  # the search runs a model, which should not be busy when the next key comes
_EMPTY = "Once the draft has scores, this says where they come from."


class WhyTab(QWidget):
    def __init__(self, live: LiveScores) -> None:
        super().__init__()
        self.reasons: Reasons | None = None  # of the text as it is now
        self.reading = label(wrap=True)
        self.scope = label("Below: the passage at the cursor.", "small")
        self.reason_labels = {title: label(wrap=True) for title in explanations.REASON_TITLES}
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
        return [self.reading, *self.reason_labels.values()]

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
            self.reading.setText(" ".join(explanations.plain_reading(scores)))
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
        for title, lines in explanations.of_reasons(reasons).items():
            self.reason_labels[title].setText("\n".join(lines))
            set_stale(self.reason_labels[title], False)
        self.scope.setVisible(reasons.by_passage)
        self._details.show()

    def _lay_out(self) -> None:
        details = column(self._details, (0, 6, 0, 0), spacing=2)
        details.addWidget(self.scope)
        for title, reason in self.reason_labels.items():
            details.addSpacing(6)
            details.add(label(title, "section"), reason)
        for each in self._labels():
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        content = QWidget()
        column(content, (0, 10, 4, 0)).add(self.reading, self._details, (None, 0))
        area = scrolling(content)
        area.setAccessibleName("Why this score")
        column(self).addWidget(area)
