"""One revision of the editor's text. Qt counts UTF-16 units, and Python code points."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

from PySide6.QtGui import QTextDocument

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Typed:
    def __init__(self, document: QTextDocument) -> None:
        self.text = document.toRawText()  # `toPlainText` would lose no-break spaces and line ends
        self._units = document.characterCount() - 1

    def qt_position(self, index: int) -> int:
        return index + bisect_left(self._wide, index)

    def index(self, qt_position: int) -> int:
        wide = self._wide
        return qt_position - bisect_left(range(len(wide)), qt_position, key=lambda n: wide[n] + n)

    def by_code_point(self, by_unit: bytearray) -> bytes:
        """From a byte for each of Qt's units."""
        edges = [-1, *(index + n for n, index in enumerate(self._wide)), len(by_unit)]
        return b"".join([by_unit[start + 1 : end] for start, end in pairwise(edges)])

    @cached_property
    def _wide(self) -> list[int]:
        if self._units == len(self.text):
            return []  # far quicker than the search, and the usual case
        return [found.start() for found in _TWO_UNITS.finditer(self.text)]
