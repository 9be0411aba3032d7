"""From a figure's SVG to PNG."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SCALE = 2


def rasterise(svg: str) -> bytes:
    # Text needs an application, which the command line has not got.
    if QGuiApplication.instance() is None:
        QGuiApplication(["cnstudio", "-platform", "offscreen"])
    renderer = QSvgRenderer(svg.encode())
    image = QImage(renderer.defaultSize() * _SCALE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
