"""Draw the app's icon into a .ico or .icns file:  python packaging/icon.py TARGET"""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_DRAWING = Path(__file__).resolve().parent.parent / "resources" / "icons" / "app.svg"
_PIXELS = 1024

if __name__ == "__main__":
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(_DRAWING)).render(painter)
    Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits())).save(sys.argv[1])
