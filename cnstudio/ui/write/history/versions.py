"""The open draft's versions, and the scoring of those that have no scores yet."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.files.documents.styled import Styled
from cnstudio.reports.wording import moment
from cnstudio.scoring.scores import Scores
from cnstudio.ui.widgets.controls import telling_failure
from cnstudio.ui.widgets.dialogs import ask_name
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority
from cnstudio.write.jobs import ScoreExcerpt


@dataclass(frozen=True)
class Version:
    snapshot: int | None  # None for the text as it is now
    name: str
    when: str
    scores: Scores | None

    def titled(self, between: str = " · ") -> str:
        return between.join(filter(None, [self.name, self.when]))


class Versions(QObject):
    changed = Signal()

    def __init__(self, open_draft: OpenDraft, live: LiveScores) -> None:
        super().__init__(open_draft)
        self.all: list[Version] = []  # newest first
        self._open_draft = open_draft
        self._live = live
        self._history = open_draft.library.history
        self._scoring: int | None = None
        self._scored: dict[int | None, Scores | None] = {}  # even if they could not be stored
        self.comparing = live.slot(Priority.BRIEF)
        self._slot = live.slot(Priority.BACKGROUND)
        self._slot.report_to(done=self._record, failed=lambda: self._record(None))
        live.restarted.connect(self._scored.clear)

    def refresh(self) -> None:
        draft = self._live.draft
        self.all = [Version(None, "", "Now", draft.scores if draft and draft.is_whole else None)]
        with suppress(UserError):  # saving fails too then, and says why
            for snapshot in reversed(self._history.snapshots(self._open_draft.draft.id)):
                scores = self._scored.get(snapshot.id, snapshot.scores)
                # Scores from other models, or another corpus, are not to be compared.
                made_with = scores and scores.provenance
                if made_with and draft and draft.scores.provenance not in (None, made_with):
                    scores = None
                self.all.append(Version(snapshot.id, snapshot.name, moment(snapshot.taken), scores))
        self.changed.emit()
        if not self._slot.busy:
            self.score_first(self.all)

    def score_first(self, versions: list[Version]) -> None:
        for version in versions:
            if version.snapshot and not version.scores and version.snapshot not in self._scored:
                if self._live.draft:  # so the models work
                    self._scoring = version.snapshot
                    try:
                        self._slot.submit(ScoreExcerpt(self._live.request(self.body(version))))
                    except UserError:
                        self._scored[version.snapshot] = None
                        continue
                return

    def body(self, version: Version) -> str:
        return self.text(version).text

    def text(self, version: Version) -> Styled:
        if version.snapshot is None:
            return self._open_draft.editor.styled()
        return self._history.text(version.snapshot)

    def name(self, version: Version | None = None) -> None:
        """Naming the text as it is now takes a snapshot of it."""
        question = "A name for the snapshot, if you like:"
        name = ask_name(self._open_draft, question, version.name if version else "")
        if name is None:
            return
        with telling_failure(self._open_draft):
            if version and version.snapshot:
                self._history.rename(version.snapshot, name)
            else:
                self._history.take(
                    self._open_draft.draft.id, self._open_draft.editor.styled(), name or "Snapshot"
                )
        self.refresh()

    def restore(self, version: Version) -> None:
        """The text that it replaces becomes a snapshot first, and undo brings it back too."""
        editor = self._open_draft.editor
        if not editor.may_edit():
            return
        with telling_failure(self._open_draft):
            text, now, cursor = self.text(version), editor.styled(), editor.selection()[0]
            keep = partial(self._history.take, self._open_draft.draft.id, now, automatic=True)
            waited_for(editor, "Restoring", partial(keep, "Before a restore"))
            editor.change_to(text)
            editor.go_to(cursor)
            editor.setFocus()
        self.refresh()

    def _record(self, scores: Scores | None) -> None:
        self._scored[self._scoring] = scores
        if scores and self._scoring:
            with suppress(UserError):
                self._history.record_scores(self._scoring, scores)
        self.refresh()
