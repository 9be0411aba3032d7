"""Gathering a report, with progress, and writing it as HTML or PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QObject, Qt, Signal
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QProgressDialog

from cnstudio.errors import UserError
from cnstudio.explaining.findings import Dossier, Outline
from cnstudio.files.atomic import write_for_user
from cnstudio.jobs.draft_tasks import GatherDossier
from cnstudio.jobs.messages import Priority
from cnstudio.progress import TimeLeft
from cnstudio.scoring.scores import Status
from cnstudio.ui import wording
from cnstudio.ui.save_dialog import choose_destination
from cnstudio.ui.widgets import tell, telling_failure
from cnstudio.ui.write.drafts.desk import Desk
from cnstudio.ui.write.manuscript.report import report_html
from cnstudio.ui.write.scores.live_scores import LiveScores

_KINDS = {".html": "Web page", ".pdf": "PDF"}
_MARGIN_MILLIMETRES = 20


class ReportExport(QObject):
    written = Signal()

    def __init__(self, desk: Desk, live: LiveScores) -> None:
        super().__init__(desk)
        self._desk = desk
        self._live = live
        self._path = Path()
        self._time_left = TimeLeft()
        self._lane = live.lane("report", Priority.AWAITED)
        self._lane.updated.connect(self._show_progress)
        self._lane.done.connect(self._write)
        self._lane.failed.connect(self._show_failure)
        self.progress = QProgressDialog(desk)
        self.progress.setWindowTitle("CN Studio")
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.reset()  # or it would show itself
        self.progress.canceled.connect(self._lane.cancel)

    def start(self) -> None:
        name = f"{self._desk.title()} report"
        if path := choose_destination(self._desk, "Export a report", name, _KINDS):
            self._path, self._time_left = path, TimeLeft()
            self._lane.submit(GatherDossier(self._live.subject()))
            self.progress.setRange(0, 0)
            self.progress.setLabelText("Gathering the scores…")
            self.progress.show()

    def _show_progress(self, outline: Outline) -> None:
        self.progress.setLabelText(self._time_left.summarise(outline.progress))

    def _show_failure(self, error: UserError) -> None:
        self.progress.reset()
        tell(self._desk, f"No report was written. {error}")

    def _write(self, dossier: Dossier) -> None:
        if dossier.scores.status is not Status.OK:
            self._show_failure(UserError(wording.reading(dossier.scores)[1]))
            return
        self.progress.reset()
        is_pdf = self._path.suffix.lower() == ".pdf"
        page = report_html(self._desk.title(), dossier, self._live.corpus, for_print=is_pdf)
        with telling_failure(self._desk):
            write_for_user(self._path, _pdf(self._desk.title(), page) if is_pdf else page.encode())
            self._desk.announce(f"The report is in {self._path}.")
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
