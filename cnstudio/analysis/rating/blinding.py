"""Hiding from judges who wrote a text, in what condition, and in what order."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from cnstudio.analysis.cells import fold, natural_order, tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.rating.scales import QUESTIONS
from cnstudio.errors import UserError
from cnstudio.files.cells import Cell

# No vowels, so that a code is never a word, and no digits, which a spreadsheet might reformat.
_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
_CODE_LETTERS = 10
_LONGEST_NAME = 40


class Mark(NamedTuple):
    code: str
    judge: str
    scale: str


Ratings = dict[Mark, float]


def code_of(text: str) -> str:
    """From the text alone, so that it survives sorting or scoring a table, and needs no key."""
    number = int.from_bytes(hashlib.sha256(tidy(text).encode()).digest())
    base = len(_LETTERS)
    letters = "".join(_LETTERS[number // base**place % base] for place in range(_CODE_LETTERS))
    return f"{letters[:5]}-{letters[5:]}"


def row_codes(dataset: Dataset) -> list[str]:
    """Empty for a row that has nothing to rate."""
    if not dataset.text_column:
        raise UserError(f"{dataset.name} has no clear column of texts. Name it (--text-column).")
    return [code_of(text) if tidy(text) else "" for text in dataset.texts]


def texts_for(dataset: Dataset, judge: str) -> dict[str, str]:
    """By code, in an order of this judge's own, which further texts do not disturb."""
    rows = zip(row_codes(dataset), dataset.texts, dataset.exclusions(), strict=True)
    texts = {code: text for code, text, is_excluded in rows if code and not is_excluded}
    if not texts:
        raise UserError(f"{dataset.name} has no texts to rate.")
    order = sorted(texts, key=lambda code: _lot(fold(judge), code))
    return {code: texts[code] for code in order}


def next_texts(
    dataset: Dataset, judge: str, scale: str, ratings: Mapping[Mark, float], count: int
) -> dict[str, str]:
    """Some that the judge has yet to rate: any that others have rated, and then a random sample.

    Every judge gets the same sample, so that their agreement can be measured.
    """
    texts = texts_for(dataset, judge)
    begun = {mark.code for mark in ratings if mark.scale == scale}
    left = [code for code in texts if Mark(code, judge, scale) not in ratings]
    if not left:
        raise UserError(f"{judge} has rated all the texts of {dataset.name}.")
    chosen = set(sorted(left, key=lambda code: (code not in begun, _lot("", code)))[:count])
    return {code: text for code, text in texts.items() if code in chosen}


def _lot(drawer: str, code: str) -> bytes:
    return hashlib.sha256(f"{drawer} {code}".encode()).digest()


def judge_named(typed: str, ratings: Mapping[Mark, float]) -> str:
    """In the spelling that their earlier ratings have."""
    name = tidy(typed)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise UserError(f"Give the judge a name or initials, of up to {_LONGEST_NAME} characters.")
    return next((mark.judge for mark in ratings if fold(mark.judge) == fold(name)), name)


def with_ratings(dataset: Dataset, ratings: Mapping[Mark, float]) -> Dataset:
    """A column for each scale and judge, and one for each scale's mean."""
    if not ratings:
        return dataset
    codes, raters, usual = row_codes(dataset), {}, list(QUESTIONS)

    def place(scale: str) -> tuple[int, str]:
        name = scale.partition("_")[0]
        return usual.index(name) if name in usual else len(usual), scale

    for scale in sorted({mark.scale for mark in ratings}, key=place):
        judges = sorted({mark.judge for mark in ratings if mark.scale == scale}, key=natural_order)
        given = [[ratings.get(Mark(code, judge, scale)) for code in codes] for judge in judges]
        added: dict[str, list[Cell]] = {
            f"{scale}_by_{judge}": [None if each is None else int(each) for each in values]
            for judge, values in zip(judges, given, strict=True)
        }
        known = ([each for each in row if each is not None] for row in zip(*given, strict=True))
        added[f"{scale}_mean"] = [round(fmean(each), 6) if each else None for each in known]
        dataset = dataset.adding(added)
        raters[scale] = dataset.columns[-len(added) : -1]
    return replace(dataset, raters=raters)
