"""A report's page, printed as a PDF."""

import time

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from cnstudio.reports.web_page import PIXELS_PER_INCH

_MARGIN_MILLIMETRES = 20
_BLOCKS_AT_ONCE, _WINDOWS_TURN_SECONDS = 100, 0.02


def pdf_file(page: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("CN Studio")
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.setLayoutEnabled(False)  # or each of these steps would lay it out
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(page)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    document.setPageSize(writer.pageLayout().paintRectPixels(PIXELS_PER_INCH).size().toSizeF())
    document.setLayoutEnabled(True)
    _keep_headings_with_next(document)
    document.print_(writer)
    return bytes(buffer.data().data())


def _keep_headings_with_next(document: QTextDocument) -> None:
    """Qt knows no `break-after: avoid`. From the top down, since each break moves all below it."""
    block = document.begin()
    while (following := block.next()).isValid():
        if following.blockNumber() % _BLOCKS_AT_ONCE == 0:
            time.sleep(_WINDOWS_TURN_SECONDS)  # no other thread runs while Qt lays text out
            _page_of(following)
        style = block.blockFormat()
        if style.headingLevel() and _page_of(block) != _page_of(following):
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
        block = following


def _page_of(block: QTextBlock) -> int:
    """That of its first line, which may have been pushed down from the block's own top."""
    document = block.document()
    top = document.documentLayout().blockBoundingRect(block).top()
    line = block.layout().lineAt(0)
    return int(
        (top + (line.rect().center().y() if line.isValid() else 0)) // document.pageSize().height()
    )
