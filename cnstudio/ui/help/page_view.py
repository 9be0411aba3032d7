"""Showing the pages that ship with the app."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFontDatabase,
    QImageReader,
    QPainter,
    QResizeEvent,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextBrowser

from cnstudio.ui.help.pages import read_page
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.theme import current_theme

_WIDEST_IN_LINES = 46
_MARGIN = 24
_SETTLING_MS = 100
_STYLE = """
h1, h2, h3 {{ font-weight: 600; }}
h1 {{ font-size: x-large; margin-bottom: 12px; }}
h2 {{ font-size: large; margin-top: 26px; }}
h3 {{ font-size: medium; margin-top: 18px; }}
p, li {{ line-height: 125%; }}
p {{ margin: 8px 0; }}
li {{ margin-bottom: 4px; }}
a {{ color: {accent}; }}
code, pre {{ font-family: '{fixed}'; font-size: small; }}
pre {{ background: {panel}; white-space: pre-wrap; margin: 10px 0; }}
table {{ border-collapse: collapse; margin: 10px 0; }}
th, td {{ border-bottom: 1px solid {line}; padding: 5px 12px 5px 0; }}
th {{ color: {muted}; text-align: left; font-weight: 600; }}
"""


def plain_view(name: str, text: str) -> QPlainTextEdit:
    view = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    view.setAccessibleName(name)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return view


class PageView(QTextBrowser):
    """Shows the files that are linked to, and hands a folder or a web address to the system."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(_MARGIN)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.1)
        self.setFont(font)
        self._drawn_for: object = None
        self._settling = one_shot(self, _SETTLING_MS, self._redraw)
        self.anchorClicked.connect(self._follow)

    def show_page(self, path: Path, anchor: str = "") -> None:
        url = QUrl.fromLocalFile(path.resolve())
        url.setFragment(anchor or None)  # type: ignore[arg-type]
        self.setSource(url, QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        path = Path(self.source().resolved(QUrl(name)).toLocalFile())
        is_picture = kind == QTextDocument.ResourceType.ImageResource.value
        return self._picture(path) if is_picture else self._html(path)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.source().isValid():
            self._settling.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - _WIDEST_IN_LINES * self.fontMetrics().height(), 0) // 2
        self.setViewportMargins(spare, 0, 0, 0)
        super().resizeEvent(event)
        self._settling.start()

    def _column(self) -> int:
        widest = _WIDEST_IN_LINES * self.fontMetrics().height()
        return min(self.width(), widest) - 3 * _MARGIN

    def _redraw(self) -> None:
        if self._drawn_for not in (None, (self._column(), current_theme())):
            bar = self.verticalScrollBar()
            share = bar.value() / max(bar.maximum(), 1)
            self.reload()
            self.document().size()  # lays it all out, or the scroll bar would not reach as far
            bar.setValue(round(share * bar.maximum()))

    def _html(self, path: Path) -> str:
        self._drawn_for = self._column(), current_theme()
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        style = _STYLE.format(**vars(current_theme()), fixed=fixed)
        # A line's height is a share of its tallest part, which would leave a gap under a picture.
        body = read_page(path).html.replace("<p><img", '<p style="line-height: 100%"><img')
        # Qt keeps a picture by its address, so each width has its own.
        body = re.sub(r'(<img src="[^"]+)', rf"\1?{self._column()}", body)
        body = re.sub(r'(<h\d) id="(.*?)">(.*?)(</h)', r'\1><a name="\2">\3</a>\4', body)
        # At 100%, rounding its columns can make a table too wide by a pixel.
        body = body.replace("<table>", '<table width="99%">').replace("\n</code>", "</code>")
        return f"<style>{style}</style>{body}"

    def _picture(self, path: Path) -> Any:
        reader, ratio = QImageReader(str(path)), self.devicePixelRatioF()
        size = reader.size()
        width = round(min(size.width(), self._column()) * ratio)
        reader.setScaledSize(size.scaled(width, 10 * width, Qt.AspectRatioMode.KeepAspectRatio))
        picture = reader.read()
        with QPainter(picture) as painter:  # or a light picture would run into the page
            painter.setPen(QColor(current_theme().faded))
            painter.drawRect(picture.rect().adjusted(0, 0, -1, -1))
        picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, link: QUrl) -> None:
        url = self.source().resolved(link)
        if url.isLocalFile() and (path := Path(url.toLocalFile())).is_file():
            self.show_page(path, url.fragment())
        else:
            QDesktopServices.openUrl(url)
