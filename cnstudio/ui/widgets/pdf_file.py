"""A report's page, printed as a PDF."""

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from cnstudio.reports.web_page import PIXELS_PER_INCH

_MARGIN_MILLIMETRES = 20


def pdf_file(page: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("CN Studio")
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(page)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    document.setPageSize(writer.pageLayout().paintRectPixels(PIXELS_PER_INCH).size().toSizeF())
    document.print_(writer)
    return bytes(buffer.data().data())
