"""A report on screen, as it will be saved. Its tables can be selected and copied."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from cnstudio.analysis.jobs import DrawFigures
from cnstudio.reports.document import Report
from cnstudio.reports.web_page import PIXELS_PER_INCH, web_page
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.plots import palette_of
from cnstudio.ui.widgets.theme import current_theme
from cnstudio.worker.messages import Priority

_DOTS_PER_POINT = 11  # an inch, so that a figure's type is about the size of the text's
_WIDEST_IN_LINES = 50
_AFTER_PAINTING_MS = 20
_ADDRESS = "figure:{}".format
_PICTURE = "\ufffc"  # what stands for one in a document's text


class ReportView(QTextBrowser):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(openLinks=False)
        self.report: Report | None = None
        self.pictures: list[QImage] = []
        self.setAccessibleName("Results")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        # Or it would go and come with each report, and the page would be laid out each time.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._palette = palette_of(current_theme())
        self._restyled = one_shot(self, _AFTER_PAINTING_MS, self._follow_theme)
        self.drawing = JobSlot(jobs, Priority.BRIEF)
        self.drawing.updated.connect(self._show_picture)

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
        self._render(report)
        if report.figures:
            dpi = _DOTS_PER_POINT * self.font().pointSizeF() * self.devicePixelRatioF()
            chart_dpi = PIXELS_PER_INCH * self.devicePixelRatioF()
            self.drawing.submit(DrawFigures(report, self._palette, dpi, chart_dpi))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.report:
            self._restyled.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - _WIDEST_IN_LINES * self.fontMetrics().height(), 0) // 2
        self.setViewportMargins(spare, 0, spare, 0)
        super().resizeEvent(event)

    def _follow_theme(self) -> None:
        if self._palette != palette_of(current_theme()):
            self.show_report(self.report)

    def _show_picture(self, drawn: tuple[int, bytes]) -> None:
        number, picture = drawn[0], QImage.fromData(drawn[1])
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.pictures[number : number + 1] = [picture]
        self._add_picture(number, picture)
        document, found = self.document(), QTextCursor()
        while not (found := document.find(_PICTURE, found)).isNull():
            if found.charFormat().toImageFormat().name() == _ADDRESS(number + 1):
                document.markContentsDirty(found.selectionStart(), 1)  # as its size has changed

    def _add_picture(self, number: int, picture: QImage) -> None:
        kind = QTextDocument.ResourceType.ImageResource
        self.document().addResource(kind, QUrl(_ADDRESS(number + 1)), picture)

    def _render(self, report: Report) -> None:
        place = self.verticalScrollBar().value()
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        for number in range(len(report.figures)):
            self._add_picture(
                number, self.pictures[number] if number < len(self.pictures) else blank
            )
        self.setHtml(web_page(report, self._palette, _ADDRESS, alone=False))
        if place:
            self.document().size()  # lays it all out, or the scroll bar would not reach as far
            self.verticalScrollBar().setValue(place)
