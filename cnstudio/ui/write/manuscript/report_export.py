"""Gathering a report, with progress, and writing it as HTML or PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QObject, Qt, Signal
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QProgressDialog

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.progress import TimeLeft
from cnstudio.reports import wording
from cnstudio.scoring.scores import Status
from cnstudio.ui.widgets.controls import tell, telling_failure
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.manuscript.report import report_html
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority
from cnstudio.write.jobs import GatherReportData
from cnstudio.write.notes.results import Outline, ReportData

_KINDS = {".html": "Web page", ".pdf": "PDF"}
_MARGIN_MILLIMETRES = 20


class ReportExport(QObject):
    written = Signal()

    def __init__(self, open_draft: OpenDraft, live: LiveScores) -> None:
        super().__init__(open_draft)
        self._open_draft = open_draft
        self._live = live
        self._path = Path()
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
            self._slot.submit(GatherReportData(self._live.request()))
            self.progress.setRange(0, 0)
            self.progress.setLabelText("Gathering the scores…")
            self.progress.show()

    def _show_progress(self, outline: Outline) -> None:
        self.progress.setLabelText(self._time_left.summarise(outline.progress))

    def _show_failure(self, error: UserError) -> None:
        self.progress.reset()
        tell(self._open_draft, f"No report was written. {error}")

    def _write(self, data: ReportData) -> None:
        if data.scores.status is not Status.OK:
            self._show_failure(UserError(wording.reading(data.scores)[1]))
            return
        self.progress.reset()
        is_pdf = self._path.suffix.lower() == ".pdf"
        page = report_html(self._open_draft.title(), data, self._live.corpus, for_print=is_pdf)
        with telling_failure(self._open_draft):
            write_for_user(
                self._path, _pdf(self._open_draft.title(), page) if is_pdf else page.encode()
            )
            self._open_draft.announce(f"The report is in {self._path}.")
            self.written.emit()


def _pdf(title: str, page: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("CN Studio")
    writer.setResolution(96)  # the page's own pixels
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(page)
    document.setPageSize(writer.pageLayout().paintRectPixels(96).size().toSizeF())
    document.print_(writer)
    return bytes(buffer.data().data())
