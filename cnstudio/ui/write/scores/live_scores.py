"""Keeping the worker, and so all that shows scores, in step with the editor."""

from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from cnstudio.progress import Progress
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.scores import MIN_WORDS, Scores
from cnstudio.text.words import count_words
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.worker.messages import Priority
from cnstudio.write.jobs import (
    CollectMeasurements,
    DraftRequest,
    OutlineDraft,
    ReadUpToCursor,
    ScoreDraft,
    ScoreExcerpt,
)
from cnstudio.write.notes.results import DraftScores, EditedSentence, Outline

_PAUSE_MS = 1  # the key is painted first
# Painting the first scores takes a core from the models, so they wait if the rest may come soon.
_HOLD_PARTIAL_MS = 120
_CURSOR_REST_MS = 250
_KEEP_WITHIN_MS = 5000
_OPENING_CHARACTERS = 2000  # enough of a selection to tell whether it can be scored


class Scope(StrEnum):
    DRAFT = "This draft"
    PASSAGE = "This passage"
    SELECTION = "The selection"


class LiveScores(QObject):
    restarted = Signal()  # nothing that was shown holds any more
    edited = Signal()
    measured = Signal()  # the text at the cursor has been read since the last edit
    sentence_read = Signal(object)  # an EditedSentence, ahead of the scores
    outdated = Signal()  # the scores on show are those of another text
    scored = Signal(object, object)  # Scores, which may be partial, and their Scope
    progressed = Signal(object)
    outlined = Signal(object)  # None for a text that is not long
    moved = Signal()  # the cursor has come to rest
    failed = Signal(object)

    def __init__(self, open_draft: OpenDraft, corpus: ReferenceCorpus, jobs: Jobs) -> None:
        super().__init__(open_draft)
        self.corpus = corpus
        self.is_on = True
        self.reads_on = True  # through a long text, beyond the passage at the cursor
        self.draft: DraftScores | None = None  # of the text as it is now
        self.selection = ""  # if it is long enough to score
        self._open_draft = open_draft
        self._editor = open_draft.editor
        self._jobs = jobs
        self._slots: list[JobSlot] = []
        self._scored_at = 0
        self._held: Scores | Progress | None = None

        self._typing = self.slot(Priority.TYPING)
        self._typing.report_to(updated=self._show_draft_update, done=self._receive_draft)
        self._selecting = self.slot(Priority.AWAITED)
        self._selecting.report_to(updated=self._show_selection, done=self._show_selection)
        self._outlining = self.slot(Priority.BACKGROUND)
        self._outlining.report_to(updated=self._receive_outline, done=self._receive_outline)
        for slot in (self._typing, self._selecting, self._outlining):
            slot.failed.connect(self.failed)
        self._readying = self.slot(Priority.BRIEF)
        self._keeping = self.slot(Priority.BRIEF)
        self._keeping.done.connect(open_draft.background_writer.keep_measurements)

        self._pause = one_shot(self, _PAUSE_MS, self._request)
        self._hold = one_shot(self, _HOLD_PARTIAL_MS, self._show_held)
        self._rest = one_shot(self, _CURSOR_REST_MS, self._follow_cursor)
        self._keep = one_shot(self, _KEEP_WITHIN_MS, self._collect)
        self._editor.textChanged.connect(self._note_edit)
        self._editor.cursorPositionChanged.connect(self._rest.start)
        self._editor.selectionChanged.connect(self._rest.start)
        open_draft.opened.connect(self.start_afresh)

    def slot(self, priority: Priority) -> JobSlot:
        """One whose job is dropped when another draft opens."""
        self._slots.append(JobSlot(self._jobs, priority))
        return self._slots[-1]

    def request(self, text: str | None = None, cursor: int | None = None) -> DraftRequest:
        """The draft as it is now, or another text that shares its measurements."""
        return DraftRequest(
            self._editor.text() if text is None else text,
            self._editor.selection()[0] if cursor is None else cursor,
            self.corpus.name,
            self._open_draft.measurements_file,
        )

    def start_afresh(self) -> None:
        self.stop()
        self.draft, self.selection = None, ""
        self.edited.emit()
        self.restarted.emit()
        self._request()
        self._rest.start()

    def switch(self, on: bool) -> None:
        """Off, the models rest."""
        self.is_on = on
        self.start_afresh()

    def read_on(self, wanted: bool) -> None:
        self.reads_on = wanted
        self._outlining.cancel()
        self._request()

    def stop(self) -> None:
        for timer in (self._pause, self._hold, self._rest, self._keep):
            timer.stop()
        for slot in self._slots:
            slot.cancel()

    def _note_edit(self) -> None:
        self.draft = None
        self._typing.disregard()
        self._outlining.disregard()
        if self._readying.busy:
            self._readying.cancel()
        if self.selection:
            self.selection = ""
            self._selecting.cancel()
        self.edited.emit()
        self.outdated.emit()
        self._pause.start()
        self._rest.start()

    def _request(self) -> None:
        self._pause.stop()
        if self.is_on:
            request = self.request()
            self._scored_at = request.cursor
            self._held = None
            self._hold.start()
            self._typing.submit(ScoreDraft(request))

    def _receive_draft(self, draft: DraftScores) -> None:
        self.draft = draft
        self._show_draft()
        self.measured.emit()
        self._keep.start_if_idle()
        if draft.is_long and (self.reads_on or draft.is_whole):
            self._outlining.submit(OutlineDraft(self.request()))
        else:
            self._outlining.cancel()
        if not draft.is_long:
            self.outlined.emit(None)

    def _receive_outline(self, outline: Outline) -> None:
        self.outlined.emit(outline)
        self._keep.start_if_idle()
        if not self._outlining.busy and self.draft and not self.draft.is_whole:
            self._request()

    def _show_draft(self) -> None:
        if self.draft and not self.selection:
            self.scored.emit(
                self.draft.scores, Scope.DRAFT if self.draft.is_whole else Scope.PASSAGE
            )

    def _show_draft_update(self, update: Scores | Progress | EditedSentence) -> None:
        if isinstance(update, EditedSentence):
            self.sentence_read.emit(update)
            return
        self._held = update
        if not self._hold.isActive():
            self._show_held()

    def _show_held(self) -> None:
        if self._held and self._typing.busy and not self.selection:
            self._show(self._held, Scope.DRAFT)

    def _show_selection(self, update: Scores | Progress) -> None:
        self._show(update, Scope.SELECTION)

    def _show(self, update: Scores | Progress, scope: Scope) -> None:
        if isinstance(update, Progress):
            self.progressed.emit(update)
        else:
            self.scored.emit(update, scope)

    def _follow_cursor(self) -> None:
        if not self.is_on:
            return
        start, end = self._editor.selection()
        text = self._editor.text()[start:end]
        selection = text if count_words(text[:_OPENING_CHARACTERS]) >= MIN_WORDS else ""
        if selection != self.selection:
            self.selection = selection
            self.outdated.emit()
            if selection:
                self._selecting.submit(ScoreExcerpt(self.request(selection)))
            else:
                self._selecting.cancel()
                self._show_draft()
        if self.draft and not self.draft.is_whole and start != self._scored_at:
            if not selection:
                self.outdated.emit()
            self._request()
        elif self.draft and start != self._scored_at and not self._editor.isReadOnly():
            self._readying.submit(ReadUpToCursor(self.request()))
        self.moved.emit()

    def _collect(self) -> None:
        self._keeping.submit(CollectMeasurements(self.request()))
