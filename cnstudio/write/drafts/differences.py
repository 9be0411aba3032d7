"""What changed between two versions of a draft."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum, auto
from itertools import accumulate, groupby
from typing import NamedTuple

import regex

from cnstudio.files.documents.styled import Styled
from cnstudio.progress import Steps
from cnstudio.worker.state import WorkerState

# From coarse to fine: paragraphs, sentences, words with all that clings to them, and bare words.
_UNITS = [
    regex.compile(r"[^\u2029]*\u2029|[^\u2029]+"),
    regex.compile(r"[^.!?\u2029]+[.!?]*|[.!?\u2029]"),
    regex.compile(r"\S+\s*|\s+"),
    regex.compile(r"\w+(?:['’]\w+)*|\X"),
]
_WORDS = 2  # the first level that has them
# Matching takes quadratic time, and a rewrite this large reads better whole.
_MOST_WORDS_MATCHED = 3000


class Change(Enum):
    KEPT = auto()
    REMOVED = auto()
    ADDED = auto()


class Piece(NamedTuple):
    change: Change
    text: str


@dataclass(frozen=True)
class CompareTexts:
    old: str
    new: str

    def run(self, state: WorkerState) -> Steps[list[Piece]]:
        return differences(self.old, self.new)


def differences(old: str, new: str) -> Steps[list[Piece]]:
    """The kept and removed pieces add up to `old`, and the kept and added ones to `new`."""
    pieces = []
    for piece in _compare(old, new, 0):
        pieces += [piece] if piece.text else []
        yield None
    return [
        Piece(change, "".join(piece.text for piece in run))
        for change, run in groupby(pieces, key=lambda piece: piece.change)
    ]


def changed_paragraphs(old: Styled, new: Styled) -> tuple[int, int, Styled]:
    """The span of `old` from its first changed paragraph to its last, and what takes its place."""
    before, after = _paragraphs(old), _paragraphs(new)
    spare = min(len(before), len(after)) - 1  # one is always replaced, so no separator is in doubt
    first = next((n for n in range(spare) if before[n] != after[n]), spare)
    last = next((n for n in range(spare - first) if before[~n] != after[~n]), spare - first)
    start = sum(len(text) + 1 for text, _ in before[:first])
    kept = sum(len(text) + 1 for text, _ in before[len(before) - last :])
    return start, len(old.text) - kept, new.part(start, len(new.text) - kept)


def _paragraphs(text: Styled) -> list[tuple[str, bytes]]:
    """Each with its emphasis. A book's would be slow to make as `Styled`."""
    parts, emphasis = text.text.split("\u2029"), text.padded_emphasis()
    ends = accumulate(len(part) + 1 for part in parts)
    return [(p, emphasis[end - 1 - len(p) : end - 1]) for p, end in zip(parts, ends, strict=True)]


def _compare(old: str, new: str, level: int) -> Iterator[Piece]:
    if level < len(_UNITS):
        before, after = _UNITS[level].findall(old), _UNITS[level].findall(new)
        if level < _WORDS or max(len(before), len(after)) <= _MOST_WORDS_MATCHED:
            # A space between two changed words is no likeness worth showing.
            matcher = SequenceMatcher(str.isspace, before, after, autojunk=len(after) > 1000)
            for tag, start, end, new_start, new_end in matcher.get_opcodes():
                was, now = "".join(before[start:end]), "".join(after[new_start:new_end])
                if tag == "equal":
                    yield Piece(Change.KEPT, was)
                else:
                    yield from _compare(was, now, level + 1)
            return
    space = " " if old.endswith(" ") and new.endswith(" ") else ""
    yield Piece(Change.REMOVED, old.removesuffix(space))
    yield Piece(Change.ADDED, new.removesuffix(space))
    yield Piece(Change.KEPT, space)
