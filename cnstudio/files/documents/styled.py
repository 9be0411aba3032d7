"""A text with its italics and bold. They lie beside it, so no score or note ever sees them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

ITALIC, BOLD = 1, 2
_STRETCH = re.compile(rb"([\x01-\x03])\1*")


def emphasis_of(is_italic: bool, is_bold: bool) -> int:
    return (ITALIC if is_italic else 0) | (BOLD if is_bold else 0)


@dataclass(frozen=True)
class Styled:
    text: str = ""
    emphasis: bytes = b""  # ITALIC and BOLD for each code point, up to the last that has either

    def __post_init__(self) -> None:
        # Far quicker than `rstrip` on a book with no emphasis, which every save makes several of.
        rfind, length = self.emphasis.rfind, len(self.text)
        last = max(
            rfind(ITALIC, 0, length), rfind(BOLD, 0, length), rfind(ITALIC | BOLD, 0, length)
        )
        object.__setattr__(self, "emphasis", self.emphasis[: last + 1])

    @classmethod
    def of(cls, pieces: Iterable[tuple[str, int]]) -> "Styled":
        listed = list(pieces)
        emphasis = b"".join([bytes([kind]) * len(text) for text, kind in listed])
        return cls("".join([text for text, _ in listed]), emphasis)

    @classmethod
    def joined(cls, parts: Iterable["Styled"], between: str = "") -> "Styled":
        listed = list(parts)
        emphasis = bytes(len(between)).join([part.padded_emphasis() for part in listed])
        return cls(between.join([part.text for part in listed]), emphasis)

    @classmethod
    def from_stored(cls, text: str, stored: str | None) -> "Styled":
        """Emphasis that cannot be read costs none of the text."""
        emphasis = bytearray(len(text))
        try:
            for start, end, kind in json.loads(stored or "[]"):
                emphasis[start:end] = bytes([kind & (ITALIC | BOLD)]) * len(emphasis[start:end])
        except (ValueError, TypeError):
            return cls(text)
        return cls(text, bytes(emphasis))

    def stored_emphasis(self) -> str:
        return json.dumps(self.stretches(), separators=(",", ":")) if self.emphasis else ""

    def padded_emphasis(self) -> bytes:
        return self.emphasis.ljust(len(self.text), b"\0")

    def stretches(self) -> list[tuple[int, int, int]]:
        """The start, end and kind of each that has emphasis."""
        return [(*found.span(), found[0][0]) for found in _STRETCH.finditer(self.emphasis)]

    def pieces(self) -> Iterator[tuple[str, int]]:
        edges = {edge for start, end, _ in self.stretches() for edge in (start, end)}
        for start, end in pairwise(sorted({0, len(self.text), *edges})):
            yield self.text[start:end], self.emphasis[start] if start < len(self.emphasis) else 0

    def part(self, start: int, end: int | None = None) -> "Styled":
        return Styled(self.text[start:end], self.emphasis[start:end])

    def split(self, separator: str) -> Iterator["Styled"]:
        """`separator` is a regular expression."""
        start = 0
        for found in re.finditer(separator, self.text):
            yield self.part(start, found.start())
            start = found.end()
        yield self.part(start)

    def strip(self, characters: str | None = None) -> "Styled":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.part(start, len(self.text.rstrip(characters)))

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "Styled":
        """What is put in has the emphasis of the first character that it replaces."""
        parts, start = [], 0
        for found in pattern.finditer(self.text):
            new, kind = replace(found), self.emphasis[found.start() : found.start() + 1]
            parts += [self.part(start, found.start()), Styled(new, kind * len(new))]
            start = found.end()
        return Styled.joined([*parts, self.part(start)])
