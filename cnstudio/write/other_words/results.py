"""What is found. Light to import, as it crosses from the worker to the window."""

from typing import NamedTuple


class Alternative(NamedTuple):
    word: str
    definition: str
    changes: list[tuple[int, int, str]]  # to the typed text: the word, and "a" or "an" before it


class Alternatives(NamedTuple):
    original: str
    others: list[Alternative]  # the best first
    looser: list[Alternative]  # less sure, and shown only on request
    why_none: str  # if there are no `others`
