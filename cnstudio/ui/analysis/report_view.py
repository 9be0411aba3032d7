"""A report on screen, as it will be saved. Its tables can be selected and copied."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from cnstudio.analysis.jobs import DrawFigures
from cnstudio.reports.document import Report
from cnstudio.reports.web_page import PIXELS_PER_INCH, web_page
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.plots import palette_of
from cnstudio.ui.widgets.theme import current_theme
from cnstudio.worker.messages import Priority

_DOTS_PER_POINT = 11  # an inch, so that a figure's type is about the size of the text's
_WIDEST_IN_LINES = 50


class ReportView(QTextBrowser):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(openLinks=False)
        self.report: Report | None = None
        self.pictures: list[QImage] = []
        self.setAccessibleName("Results")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._palette = palette_of(current_theme())
        self.drawing = JobSlot(jobs, Priority.BRIEF)
        self.drawing.done.connect(self._show_pictures)

    def show_report(self, report: Report | None) -> None:
        """Its text comes at once, and each figure keeps its place until it is drawn."""
        self.report, self._palette = report, palette_of(current_theme())
        self.drawing.disregard()
        if report is None:
            self.pictures = []
            self.clear()
            return
        for picture in self.pictures:
            picture.fill(Qt.GlobalColor.transparent)
        self._render()
        if report.figures:
            dpi = _DOTS_PER_POINT * self.font().pointSizeF() * self.devicePixelRatioF()
            chart_dpi = PIXELS_PER_INCH * self.devicePixelRatioF()
            self.drawing.submit(DrawFigures(report, self._palette, dpi, chart_dpi))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if (
            event.type() == QEvent.Type.StyleChange
            and self.report
            and self._palette != palette_of(current_theme())
        ):
            self.show_report(self.report)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - _WIDEST_IN_LINES * self.fontMetrics().height(), 0) // 2
        self.setViewportMargins(spare, 0, spare, 0)
        super().resizeEvent(event)

    def _show_pictures(self, drawn: list[bytes]) -> None:
        self.pictures = [QImage.fromData(each) for each in drawn]
        for picture in self.pictures:
            picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._render()

    def _render(self) -> None:
        if not self.report:
            return
        place = self.verticalScrollBar().value()
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        for number in range(len(self.report.figures)):
            picture = self.pictures[number] if number < len(self.pictures) else blank
            kind = QTextDocument.ResourceType.ImageResource
            self.document().addResource(kind, QUrl(f"figure:{number + 1}"), picture)
        self.setHtml(web_page(self.report, self._palette, "figure:{}".format, alone=False))
        self.document().size()  # lays it all out, or the scroll bar would not reach as far
        self.verticalScrollBar().setValue(place)
