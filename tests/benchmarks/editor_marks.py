"""Paragraphs with the spans that professional writers changed, in two parts by editor."""

import json

import numpy as np

from tests.benchmarks.guard_texts import HELD_OUT
from tests.support import data_file

_HELD_OUT_EDITORS = {"W1", "W4", "W9", "W10", "W14", "W16"}


def paragraphs(part=None):
    lines = data_file("editor-marks.jsonl").read_text("utf-8").splitlines()
    rows = map(json.loads, lines)
    return [
        row
        for row in rows
        if not part or (row["editor"] in _HELD_OUT_EDITORS) == (part == HELD_OUT)
    ]


def marked(paragraph, categories=None):
    """For each character, whether the editor changed it."""
    flags = np.zeros(len(paragraph["text"]), bool)
    for mark in paragraph["marks"]:
        flags[mark["start"] : mark["end"]] |= not categories or mark["category"] in categories
    return flags
