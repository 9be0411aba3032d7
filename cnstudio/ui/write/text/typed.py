"""One revision of the editor's text. Qt counts UTF-16 units, and Python code points."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Typed:
    def __init__(self, text: str) -> None:
        self.text = text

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
        if len(self.text.encode("utf-16-le", "surrogatepass")) == 2 * len(self.text):
            return []  # far quicker than the search, and the usual case
        return [found.start() for found in _TWO_UNITS.finditer(self.text)]
