"""What is found. Light to import, as it crosses from the worker to the window."""

from typing import NamedTuple


class Ideas(NamedTuple):
    """Each begins with the space or the break that joins it to the draft."""

    expected: str  # what the model finds likeliest; empty if that is not fit to show
    sentences: list[str]  # the best first
