"""Remembering work on the pieces of a long text, since an edit leaves nearly all of them alone."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_LEAST_ROOM = 64
_FEWEST_PIECES = 4  # an edit leaves little of a shorter text to reuse
_RECENT_PIECES = 8  # of such texts, since one key asks about the same one several times
_LONGEST_PIECE = 20_000  # characters; each version of a longer one would fill the memory


class Memo(Generic[T]):
    """Holds a few times as many pieces as the longest text had, however many edits there are."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function
        self._room = _LEAST_ROOM
        self._remembered = lru_cache(self._room)(function)
        self._recent = lru_cache(_RECENT_PIECES)(function)

    def __call__(self, piece: str) -> T:
        return (self._remembered if len(piece) <= _LONGEST_PIECE else self._function)(piece)

    def each(self, pieces: Sequence[str]) -> list[T]:
        self.make_room(len(pieces))
        known = self._remembered if len(pieces) >= _FEWEST_PIECES else self._recent
        return [(known if len(each) <= _LONGEST_PIECE else self._function)(each) for each in pieces]

    def make_room(self, pieces: int) -> None:
        if self._room < 2 * pieces:
            self._room = 3 * pieces
            self._remembered = lru_cache(self._room)(self._function)
