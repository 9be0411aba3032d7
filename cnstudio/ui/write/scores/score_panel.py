"""The scores beside the draft."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QGridLayout, QSizePolicy, QTabWidget, QWidget

from cnstudio.progress import Progress, TimeLeft
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports import wording
from cnstudio.scoring.scores import SENSELESS, Scores, Status
from cnstudio.ui.widgets.controls import (
    action_button,
    column,
    label,
    row,
    set_stale,
    set_style_flag,
    tooltip,
)
from cnstudio.ui.widgets.plane import Plane
from cnstudio.ui.write.scores.live_scores import Scope
from cnstudio.ui.write.scores.readouts import Headline, Readout

UP_TO_DATE = "● Up to date"
UPDATING = "○ Updating…"
# Scores that catch up sooner than this do not fade, or they would flicker with every key.
_FADE_AFTER_MS = 250
_TABS_IN_LINES = 21
_LOW_TABS_IN_LINES = 12  # beside the scores
_SCORES_IN_LINES = 10  # their width there
_DETAILS = (
    "predicted_rating",
    "guarded_cn",
    "dsi",
    "cn",
    "surprise_rank",
    "sense",
    "surprise",
    "retention",
    "alignment",
    "generativity",
    "coherence",
)


class _Tabs(QTabWidget):
    """They take what height is left, and never ask for so much that the panel must scroll."""

    def hasHeightForWidth(self) -> bool:
        return False


class ScorePanel(QWidget):
    def __init__(self, corpus: ReferenceCorpus) -> None:
        super().__init__()
        self.scores: Scores | None = None  # of the text as it is now, once they are whole
        self.scope = Scope.DRAFT
        self.comparison = label(kind="small")
        self.freshness = label(kind="small")
        self.tabs = _Tabs()
        self._corpus = corpus
        self.headlines = {name: Headline(name) for name in wording.HEADLINES}
        self.details = {name: Readout(name) for name in _DETAILS}
        self.rating_note = label(kind="muted")
        self.sentence = label(wrap=True)
        self.plane = Plane(corpus.norms)
        self.scores_tab = QWidget()
        self.details_switch = QAction("Details", self, checkable=True)
        self.details_switch.setShortcut(QKeySequence("F4"))
        self.details_switch.setToolTip("Raw values, symbols and the predicted rating (F4)")
        self.details_switch.toggled.connect(self._show_details)
        self.details_switch.triggered.connect(self._go_to_details)
        self._details = QWidget()
        self.published_switch = QCheckBox("Plot published S")
        self.published_switch.toggled.connect(self.plane.use_published_surprise)
        self._outdated: set[Readout] = set()
        self._senseless = False
        self._time_left = TimeLeft()
        self._fade = QTimer(self, singleShot=True, interval=_FADE_AFTER_MS)
        self._fade.timeout.connect(self._fade_outdated)
        self._lay_out()
        self.set_side_by_side(False)
        self._show_details(False)
        self.reset()

    def set_corpus(self, corpus: ReferenceCorpus) -> None:
        self._corpus = corpus
        self.plane.set_norms(corpus.norms)
        self.reset()

    def set_side_by_side(self, is_so: bool) -> None:
        """Under the draft there is no height for the tabs below the scores."""
        down, across = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self._halves.setDirection(across if is_so else down)
        self._halves.setSpacing(18 if is_so else 10)
        for layout in (self._top, self._headlines):
            layout.setDirection(down if is_so else across)
        self._top.setSpacing(0 if is_so else 6)
        self._headlines.setSpacing(6 if is_so else 24)
        line = self.fontMetrics().height()
        self._summary.setMinimumWidth(_SCORES_IN_LINES * line if is_so else 0)
        self._summary.setMaximumWidth(_SCORES_IN_LINES * line if is_so else self.maximumWidth())
        self._fit_tabs()

    def reset(self) -> None:
        """Show no scores, as for a draft that has just been opened."""
        self._set_scope(Scope.DRAFT)
        self._show_values(Scores(Status.EMPTY))
        self._say(wording.WAITING)
        self.plane.forget()
        self.scores = None
        self.freshness.setText(UPDATING)

    def mark_outdated(self) -> None:
        if not self._fade.isActive():
            self._fade.start()
        self.scores = None
        self.freshness.setText(UPDATING)
        self._outdated = {*self.headlines.values(), *self.details.values()}

    def show_scores(self, scores: Scores, scope: Scope) -> None:
        if scope is not self.scope:
            self.mark_outdated()
            self._fade_outdated()  # at once, as they would pass for those of the new scope
        self._set_scope(scope)
        if scores.status is Status.PARTIAL:
            self._show_values(scores)
            return
        self.scores = scores
        self._show_values(scores if scores.status is Status.OK else Scores(scores.status))
        self._say(wording.reading(scores)[1])
        self.plane.show_scores(scores, is_draft=scope is Scope.DRAFT)
        self.freshness.setText(UP_TO_DATE)

    def show_progress(self, progress: Progress) -> None:
        self._say(f"This takes a while. {self._time_left.summarise(progress)}.")

    def show_problem(self, message: str) -> None:
        self.reset()
        self._say(f"{message} Your text is safe, and the next edit tries again.")
        self.freshness.clear()

    def _set_scope(self, scope: Scope) -> None:
        self.scope = scope
        self.comparison.setText(f"{scope}, among {self._corpus.name}")
        self.comparison.setToolTip(
            tooltip(
                f"Percentiles compare the text with {self._corpus.description}, at its own length, "
                "or passage by passage if it is long. Choose another corpus under Corpora."
            )
        )
        set_style_flag(self.comparison, "marked", scope is not Scope.DRAFT)

    def _show_values(self, scores: Scores) -> None:
        whole = scores.status is not Status.PARTIAL
        if whole:
            self._senseless = scores.verdict in SENSELESS
            self._fade.stop()
            self.rating_note.setText(wording.rating_note(scores))
            set_stale(self.rating_note, False)
        rating = self.details["predicted_rating"]
        for widget in (rating.title, rating.value, self.rating_note):
            widget.setVisible(not self._senseless)
        for readout in (*self.headlines.values(), *self.details.values()):
            value = getattr(scores, readout.name)
            if value is None and not whole:
                continue
            if self._senseless and isinstance(readout, Headline):  # nonsense does well on DSI
                readout.show(None, None)
            else:
                readout.show(value, scores.percentiles.get(readout.name))
            self._outdated.discard(readout)

    def _say(self, sentence: str) -> None:
        self.sentence.setText(sentence)
        set_stale(self.sentence, False)

    def _go_to_details(self, on: bool) -> None:
        """The tabs before Scores have none."""
        if on and self.tabs.currentIndex() < self.tabs.indexOf(self.scores_tab):
            self.tabs.setCurrentWidget(self.scores_tab)

    def _show_details(self, on: bool) -> None:
        self._details.setVisible(on)
        self.plane.use_plain_words(not on)
        self._fit_tabs()
        self.published_switch.setVisible(on)
        if not on:
            self.published_switch.setChecked(False)

    def _fit_tabs(self) -> None:
        is_beside = self._halves.direction() == QBoxLayout.Direction.LeftToRight
        is_low = is_beside and not self.details_switch.isChecked()
        lines = _LOW_TABS_IN_LINES if is_low else _TABS_IN_LINES
        self.tabs.setMinimumHeight(lines * self.fontMetrics().height())

    def _fade_outdated(self) -> None:
        for readout in self._outdated:
            readout.set_stale(True)
        for words in (self.sentence, self.rating_note):
            set_stale(words, True)
        self.plane.set_stale()

    def _lay_out(self) -> None:
        self.comparison.setMinimumWidth(1)
        self._top = row((self.comparison, 1), self.freshness)
        self._headlines = row(*((each.as_column(), 1) for each in self.headlines.values()))
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumHeight(2 * self.sentence.fontMetrics().lineSpacing() + 2)
        dots = label("The large dot is your text, among other people's.", "small", wrap=True)
        legend = row((dots, 1), self.published_switch)
        details = QGridLayout(self._details)
        details.setContentsMargins(0, 0, 0, 0)
        details.setHorizontalSpacing(10)
        details.setVerticalSpacing(2)
        for readout in self.details.values():
            readout.as_row(details)
        self.details["sense"].gauge.hide()  # ordinary prose is all at 1, so it has no percentile
        rating = self.details["predicted_rating"]
        rating.gauge.hide()  # it has an interval where the others have a percentile
        rating.rank.hide()
        details.addWidget(self.rating_note, details.rowCount() - len(self.details), 2, 1, 2)

        column(self.scores_tab, (0, 6, 0, 0), spacing=4).add((self.plane, 1), legend, self._details)
        self.tabs.addTab(self.scores_tab, "Scores")
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.tabs.tabBar().setAccessibleName("Notes, and more about the scores")

        self._summary = QWidget()
        column(self._summary, spacing=8).add(self._top, self.sentence, self._headlines, None)
        caution = label(wording.CAUTION, "small", wrap=True)
        footer = row((caution, 1), action_button(self.details_switch))
        column(rest := QWidget(), spacing=8).add((self.tabs, 1), footer)
        self._halves = row(self._summary, (rest, 1))
        self.setLayout(self._halves)
