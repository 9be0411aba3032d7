"""An export that first needs the whole draft read, with progress that can be cancelled."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressDialog

from cnstudio.errors import UserError
from cnstudio.progress import TimeLeft
from cnstudio.ui.widgets.controls import tell, telling_failure
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.notes.live_notes import LiveNotes
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Job, Priority
from cnstudio.write.notes.results import Outline


class GatheredExport(QObject):
    FAILURE = ""
    written = Signal()

    def __init__(self, open_draft: OpenDraft, live: LiveScores, notes: LiveNotes) -> None:
        super().__init__(open_draft)
        self._open_draft = open_draft
        self._live = live
        self._notes = notes
        self._path = Path()
        self._time_left = TimeLeft()
        self._slot = live.slot(Priority.AWAITED)
        self._slot.report_to(updated=self._show_progress, done=self._finish, failed=self._fail)
        self.progress = QProgressDialog(open_draft)
        self.progress.setWindowTitle("CN Studio")
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.reset()  # or it would show itself
        self.progress.canceled.connect(self._slot.cancel)

    def _write(self, path: Path, result: Any) -> str:
        """From the job's result. Gives what to tell the writer. It runs on another thread."""
        raise NotImplementedError

    def _gather(self, path: Path, job: Job, doing: str) -> None:
        """The job's updates are outlines."""
        self._path, self._time_left = path, TimeLeft()
        self._slot.submit(job)
        self.progress.setRange(0, 0)
        self.progress.setLabelText(doing)
        self.progress.show()

    def _show_progress(self, outline: Outline) -> None:
        self.progress.setLabelText(self._time_left.summarise(outline.progress))

    def _fail(self, error: UserError) -> None:
        self.progress.reset()
        tell(self._open_draft, f"{self.FAILURE} {error}")

    def _finish(self, result: object) -> None:
        self.progress.reset()
        with telling_failure(self._open_draft):
            write = partial(self._write, self._path, result)
            news = waited_for(self._open_draft, "Exporting", write)
            self._open_draft.announce(news, is_news=True)
            self.written.emit()
