"""The draft, with the library to its left and the scores to its right."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShowEvent

from cnstudio.errors import UserError
from cnstudio.reference.fallback import corpus_or_starter
from cnstudio.reference.reference import ReferenceCorpus, file_stamp
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.widgets.controls import action_button, frame, label, row
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.write.drafts.draft_list import DraftList
from cnstudio.ui.write.drafts.header import Header
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.history.history_tab import HistoryTab
from cnstudio.ui.write.history.versions import Versions
from cnstudio.ui.write.manuscript.chapters import ChaptersTab
from cnstudio.ui.write.manuscript.comments_export import CommentsExport
from cnstudio.ui.write.manuscript.curve import CurveStrip
from cnstudio.ui.write.manuscript.report_export import ReportExport
from cnstudio.ui.write.notes.layers import Layers
from cnstudio.ui.write.notes.live_notes import LiveNotes
from cnstudio.ui.write.notes.notes_tab import NotesTab
from cnstudio.ui.write.other_words import AlternativesPopup
from cnstudio.ui.write.panes import Panes
from cnstudio.ui.write.preferences import USUAL_ZOOM, Preferences, remember
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.scores.sidebar import Sidebar
from cnstudio.ui.write.scores.why import WhyTab
from cnstudio.ui.write.spelling import Spelling
from cnstudio.ui.write.text.find_bar import FindBar

_ZOOM_LIMITS = (60, 250)
_OFF_AT_FIRST = ("layer surprise", "layer dsi", "details")


class WriteScreen(Panes):
    def __init__(
        self, open_draft: OpenDraft, corpus: ReferenceCorpus, jobs: Jobs, preparation: Preparation
    ) -> None:
        super().__init__()
        self._library = open_draft.library
        self.open_draft = open_draft
        self.editor = editor = open_draft.editor
        self.live = live = LiveScores(open_draft, corpus, jobs)
        self.draft_list = DraftList(open_draft)
        self.find_bar = FindBar(editor)
        self.notes = LiveNotes(open_draft, live)
        self.notes_tab = NotesTab(editor, self.notes)
        self.layers = Layers(editor, live, self.notes)
        self.alternatives = AlternativesPopup(editor, live)
        self.curve = CurveStrip(editor, live)
        self.report = ReportExport(open_draft, live, self.notes)
        self.comments = CommentsExport(open_draft, live, self.notes)
        self.spelling = Spelling(open_draft)
        self.preferences = Preferences(open_draft)
        self.versions = Versions(open_draft, live)
        self.sidebar = Sidebar(live, preparation)
        self.why = WhyTab(editor, live)
        self.chapters = ChaptersTab(editor, live)
        self.history = HistoryTab(self.versions, live, self.sidebar.panel.details_switch)

        self.show_drafts = self._action("&Drafts", "Ctrl+L", self.set_drafts_shown, toggles=True)
        self.focus_mode = self._action("&Focus", "F11", self._set_focus_mode, toggles=True)
        self.focus_mode.setToolTip("Hide every score and note (F11)")
        offer = self.alternatives.offer
        self.offer_words = self._action("Other &words…", "Ctrl+.", lambda _: offer())
        self.offer_words.setToolTip("Words that mean the same as the one at the cursor (Ctrl+.)")
        self.header = Header(open_draft, self.show_drafts, self.focus_mode)
        self.tools = frame("strip")
        self._lay_out()

        self.draft_list.found.connect(self.find_bar.open)
        open_draft.opened.connect(self.find_bar.refresh_soon)
        editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        editor.customContextMenuRequested.connect(self._show_context_menu)
        live.measured.connect(self._follow_corpus, Qt.ConnectionType.QueuedConnection)
        self._restore_settings()
        live.switch(False)

    def showEvent(self, event: QShowEvent) -> None:
        """Scoring starts here, so a computer that never shows Write loads no model."""
        if not (self.live.is_on or self.focus_mode.isChecked()):
            self.live.switch(True)

    def use_corpus(self, name: str) -> None:
        """If it cannot be read, the writer is told and a starter corpus serves."""
        corpus, problem = corpus_or_starter(name)
        if problem:
            earlier = self.open_draft.notice.message.text()
            self.open_draft.announce(
                f"{earlier} Scores now compare with {corpus.name}. {problem}".strip()
            )
        if (corpus.path, corpus.stamp) != (self.live.corpus.path, self.live.corpus.stamp):
            self.live.corpus = corpus
            self.sidebar.panel.set_corpus(corpus)
            self.live.start_afresh()

    def _follow_corpus(self) -> None:
        """The worker renews the norms of a corpus from an earlier guard, which the plane shows."""
        corpus = self.live.corpus
        with suppress(UserError):  # it has just been removed, which scoring reports
            if file_stamp(corpus.path) != corpus.stamp:
                self.use_corpus(corpus.name)

    def open_files(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self.open_draft.open_file(path)

    def set_zoom(self, percent: int) -> None:
        self.zoom = min(max(percent, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1])
        self.editor.set_zoom(self.zoom)
        remember(self._library, "zoom", self.zoom)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape closes one thing at a time."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
            return
        if self.find_bar.isVisible():
            self.find_bar.dismiss()
        elif self.draft_list.isVisible():
            self.show_drafts.setChecked(False)
        else:
            self.focus_mode.setChecked(False)
        self.editor.setFocus()

    def _action(
        self, text: str, keys: str, act: Callable[[bool], object], *, toggles: bool = False
    ) -> QAction:
        action = QAction(text, self, checkable=toggles)
        action.setShortcut(QKeySequence(keys))
        (action.toggled if toggles else action.triggered).connect(act)
        return action

    def _set_focus_mode(self, on: bool) -> None:
        self.show_drafts.setChecked(False)
        self.open_draft.forget_news()
        self.set_scores_shown(not on)
        self.spelling.set_shown(not on)
        self.tools.setVisible(not on)
        for action in (self.offer_words, self.notes_tab.next, self.notes_tab.previous):
            action.setEnabled(not on)
        self.live.switch(not on)
        self.layers.refresh()
        self.editor.setFocus()

    def _show_context_menu(self, place: QPoint) -> None:
        if not self.editor.textCursor().hasSelection():
            self.editor.setTextCursor(self.editor.cursorForPosition(place))
        menu = self.editor.context_menu()
        menu.insertSeparator(menu.actions()[0])
        dismissal = [] if self.notes_tab.at_cursor() is None else [self.notes_tab.dismiss]
        menu.insertActions(menu.actions()[0], [self.offer_words, *dismissal])
        if corrections := self.spelling.offers(menu):
            menu.insertActions(menu.insertSeparator(menu.actions()[0]), corrections)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.editor.viewport().mapToGlobal(place))

    def _restore_settings(self) -> None:
        self.zoom = self._library.setting("zoom", USUAL_ZOOM)
        switches = {f"layer {name}": switch for name, switch in self.layers.switches.items()}
        switches |= {f"notes {kind}": switch for kind, switch in self.notes.switches.items()}
        switches["details"] = self.sidebar.panel.details_switch
        for name, switch in switches.items():
            switch.setChecked(bool(self._library.setting(name, name not in _OFF_AT_FIRST)))
            switch.toggled.connect(partial(remember, self._library, name))

    def _lay_out(self) -> None:
        tabs = self.sidebar.panel.tabs
        pages = {
            "Notes": self.notes_tab,
            "Why": self.why,
            "Chapters": self.chapters,
            "History": self.history,
        }
        for place, (name, tab) in enumerate(pages.items()):
            tabs.insertTab(place, tab, name)
        tabs.setCurrentIndex(0)
        switches = map(action_button, self.layers.switches.values())
        words = action_button(self.offer_words)
        self.tools.setLayout(
            row(label("Show:", "small"), *switches, None, words, margins=(20, 4, 14, 4))
        )
        page = self.open_draft.column
        page.insertWidget(page.indexOf(self.editor), self.header)
        page.insertWidget(page.indexOf(self.editor), self.find_bar)
        page.add(self.curve, self.tools)
        self.arrange(self.draft_list, self.open_draft, self.sidebar)
        self.setFocusProxy(self.open_draft)
