"""Gathering a report, with progress, and writing it as HTML or PDF."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressDialog

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.progress import TimeLeft
from cnstudio.ui.widgets.controls import tell, telling_failure
from cnstudio.ui.widgets.pdf_file import pdf_file
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.notes.live_notes import LiveNotes
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority
from cnstudio.write.jobs import MakeReportPage
from cnstudio.write.notes.results import Outline

_KINDS = {".html": "Web page", ".pdf": "PDF"}


class ReportExport(QObject):
    written = Signal()

    def __init__(self, open_draft: OpenDraft, live: LiveScores, notes: LiveNotes) -> None:
        super().__init__(open_draft)
        self._open_draft = open_draft
        self._live = live
        self._notes = notes
        self._path, self._is_pdf = Path(), False
        self._time_left = TimeLeft()
        self._slot = live.slot(Priority.AWAITED)
        self._slot.updated.connect(self._show_progress)
        self._slot.done.connect(self._write)
        self._slot.failed.connect(self._show_failure)
        self.progress = QProgressDialog(open_draft)
        self.progress.setWindowTitle("CN Studio")
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.reset()  # or it would show itself
        self.progress.canceled.connect(self._slot.cancel)

    def start(self) -> None:
        name = f"{self._open_draft.title()} report"
        if path := choose_destination(self._open_draft, "Export a report", name, _KINDS):
            self._path, self._time_left = path, TimeLeft()
            self._is_pdf = path.suffix.lower() == ".pdf"
            title, dismissed = self._open_draft.title(), frozenset(self._notes.dismissed)
            request = self._live.request()
            self._slot.submit(MakeReportPage(request, title, not self._is_pdf, dismissed))
            self.progress.setRange(0, 0)
            self.progress.setLabelText("Gathering the scores…")
            self.progress.show()

    def _show_progress(self, outline: Outline) -> None:
        self.progress.setLabelText(self._time_left.summarise(outline.progress))

    def _show_failure(self, error: UserError) -> None:
        self.progress.reset()
        tell(self._open_draft, f"No report was written. {error}")

    def _write(self, page: str) -> None:
        self.progress.reset()
        with telling_failure(self._open_draft):
            write_for_user(self._path, pdf_file(page) if self._is_pdf else page.encode())
            self._open_draft.announce(f"The report is in {self._path}.")
            self.written.emit()
