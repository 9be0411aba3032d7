"""The open draft's notes, less those that the writer has dismissed or filtered out."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from cnstudio.ui.widgets.controls import one_shot, telling_failure
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority
from cnstudio.write.explanations import KINDS
from cnstudio.write.jobs import NoteDraft
from cnstudio.write.notes.results import FAULTS, EditedSentence, Note, in_text_order

# They wait for a pause in the typing: a half-typed word is not worth a note, or the worker's time.
_PAUSE_MS = 600
_WHILE_READING_MS = 3000


class LiveNotes(QObject):
    changed = Signal()

    def __init__(self, open_draft: OpenDraft, live: LiveScores) -> None:
        super().__init__(open_draft)
        self.all: list[Note] = []
        self.shown: list[Note] = []
        self.dismissed: set[str] = set()
        self.is_current = False  # or else they are placed in the text as it was before an edit
        self.are_known = False  # the draft has been read, if not since the last edit
        self.switches = {kind: QAction(KINDS[kind], self, checkable=True) for kind in KINDS}
        self._open_draft = open_draft
        self._live = live
        self._noted_length = 0
        self._slot = live.slot(Priority.BRIEF)
        self._slot.done.connect(self._receive)
        self._pause = one_shot(self, _PAUSE_MS, self._request)
        self._reading = one_shot(self, _WHILE_READING_MS, self._request)
        for switch in self.switches.values():
            switch.toggled.connect(self._choose)
        live.restarted.connect(self._start_afresh)
        live.edited.connect(self._note_edit)
        live.sentence_read.connect(self._receive_sentence)
        live.measured.connect(self._request_unless_typing)
        live.outlined.connect(self._follow_reading)

    def between(self, start: int, end: int) -> list[Note]:
        """Those on show whose words are still there."""
        return [note for note in self.placed(self.shown) if note and note.overlaps(start, end)]

    def placed(self, notes: list[Note]) -> Sequence[Note | None]:
        """Where each is now, if the edits since it was made all lie on one side of it."""
        if self.is_current:
            return notes
        text = self._open_draft.editor.text()
        shift = len(text) - self._noted_length

        def place(note: Note) -> Note | None:
            kind, start, end, words, message = note
            if text.startswith(words, start):
                return note
            if start + shift >= 0 and text.startswith(words, start + shift):
                return Note(kind, start + shift, end + shift, words, message)
            return None

        return [*map(place, notes)]

    def wanted(self, notes: list[Note]) -> list[Note]:
        kinds = {kind for kind, switch in self.switches.items() if switch.isChecked()}
        return [
            note
            for note in notes
            if note.kind in kinds and not (self.dismissed and note.key in self.dismissed)
        ]

    def dismiss(self, note: Note) -> None:
        with telling_failure(self._open_draft):
            self._open_draft.library.dismiss_note(self._open_draft.draft.id, note.key)
            self.dismissed.add(note.key)
        self._choose()

    def bring_back(self) -> None:
        with telling_failure(self._open_draft):
            self._open_draft.library.bring_back_notes(self._open_draft.draft.id)
            self.dismissed.clear()
        self._choose()

    def _start_afresh(self) -> None:
        self._pause.stop()
        self.all, self.dismissed, self.are_known = [], set(), False
        with telling_failure(self._open_draft):
            self.dismissed = self._open_draft.library.dismissed_notes(self._open_draft.draft.id)
        self._choose()

    def _note_edit(self) -> None:
        self.is_current = False
        self._slot.disregard()
        self._pause.start()

    def _request_unless_typing(self) -> None:
        if not self._pause.isActive():
            self._request()

    def _follow_reading(self) -> None:
        if self._live.draft and not self._live.draft.is_whole:
            self._reading.start_if_idle()

    def _request(self) -> None:
        if self._live.is_on and self._live.draft:
            self._slot.submit(NoteDraft(self._live.request()))

    def _receive_sentence(self, edited: EditedSentence) -> None:
        if self.are_known:
            kept = [
                note
                for note in self.placed(self.all)
                if note and not (note.kind in FAULTS and note.overlaps(edited.start, edited.end))
            ]
            self._receive(in_text_order(kept + edited.notes))

    def _receive(self, notes: list[Note]) -> None:
        self.all, self.is_current, self.are_known = notes, True, True
        self._noted_length = len(self._open_draft.editor.text())
        self._choose()

    def _choose(self) -> None:
        self.shown = self.wanted(self.all)
        self.changed.emit()
