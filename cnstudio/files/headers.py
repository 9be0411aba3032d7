"""Telling a table's header from the titles above it, the labels under it and its data."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median_low

from cnstudio.files.cells import MISSING_NUMBER, check_size, filled, folded, matching, shown

TOP_ROWS = 60  # the header is among these, with enough data under it to tell it by
_Rows = Sequence[list[str]]
# A number, a date with any time, or an identifier such as P07 or R_3kd.
_VALUE = re.compile(r"(?:\S*\d\S*|R_\w+)(?: +[\d:.,+-]+)*(?: ?[AP]M| UTC)?", re.IGNORECASE)
_LONGEST_VALUE = 60
_MOST_WORDS_IN_A_NAME = 3
# Qualtrics, SoSci Survey and SurveyMonkey add these columns, and label every column in a second
# row. The first two keep these names in every language.
_SURVEY_COLUMNS = (
    *("responseid", "startdate", "enddate", "recordeddate", "duration (in seconds)", "v1"),
    *("case", "questnnr", "lastdata", "respondent id", "respondentid", "collector id"),
)
_SURVEY_LABEL = "open-ended response"
_QUESTION_NUMBER = re.compile(r"Q\d[\d_.]*")
_FIGURES = re.compile(r"[-+−<>~$£€]? ?[.,]?\d.*")  # as in "-3", "<5" or "25 years"
_SCALE = re.compile(r"(?:\d+ ?(?:[-–]|to|\.\.) ?\d+|1/[a-z]+)(?: .*)?")
_BESIDE_UNITS, _NO_UNIT = ("", "unit", "units", "unit:", "units:"), ("-", "--", "–", "—")
_SURE = 2


@dataclass(frozen=True)
class Header:
    cells: list[str]
    labels: list[str] = field(default_factory=list)  # by which a column may also be named
    row: int = 0
    body: int = 1  # the row at which the data start
    notes: list[str] = field(default_factory=list)

    def matching(self, names: Sequence[str]) -> list[int]:
        # SurveyMonkey labels every question of multiple choice "Response".
        specific = [name for name in names if name != "response"]
        return matching(self.cells, names) or matching(self.labels, specific)


@dataclass(frozen=True)
class Grid:
    """A table, before any column is taken for its texts."""

    header: Header
    rows: list[list[str]]  # as wide as the header
    notes: list[str] = field(default_factory=list)


def find_header(top: _Rows, names: Sequence[str]) -> Header | None:
    """The first row that can be one. `names` are the columns that are expected, folded."""
    numbers = [number for number, cells in enumerate(top) if filled(cells)]
    rows = [top[number] for number in numbers]
    if not rows:
        return None
    first = 0
    for later in range(1, len(rows)):
        if _has_survey_labels(rows[first:]):
            break
        if _is_header_under(rows[first:later], rows[later:], names):
            first = later
    cells, *under = rows[first:]
    signs = _signs_of_labels(cells, under)
    labels = under[0] if signs >= _SURE else []
    last = first + bool(labels)
    last += last + 1 < len(rows) and _is_import_ids(rows[last + 1])
    notes = []
    if first:
        notes.append(
            f"The header is row {numbers[first] + 1}. What stands above it, from "
            f"{_opening(rows[0])}, was passed over."
        )
    if last > first:
        which = " and ".join(str(number + 1) for number in numbers[first + 1 : last + 1])
        notes.append(
            f"Row{'s' if last > first + 1 else ''} {which}, from {_opening(under[0])}, "
            f"{'were' if last > first + 1 else 'was'} passed over as part of the header."
        )
    elif signs:
        notes.append(
            f"Row {numbers[first + 1] + 1}, from {_opening(under[0])}, was read as data. "
            "If it only labels the columns, delete it."
        )
    return Header(cells, labels, numbers[first], numbers[last] + 1, notes)


def grid_of(path: Path, header: Header, body: Iterable[list[str]]) -> Grid:
    """Where several tables were pasted into one, the header comes again among the rows."""
    width, rows, repeats = len(header.cells), [], 0
    for cells in body:
        padded = cells if len(cells) == width else (cells + [""] * width)[:width]
        if width > 1 and padded == header.cells:
            repeats += 1
        else:
            rows.append(padded)
            check_size(path, len(rows), width)
    notes = [f"Rows that repeat the header were passed over: {repeats:,}."] if repeats else []
    return Grid(header, rows, [*header.notes, *notes])


def are_names(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether none of them is a value or a sentence."""
    others = [cell for cell in cells if cell.strip() and folded(cell) not in names]
    return not any(_is_number(cell) or _is_missing(cell) or _is_sentence(cell) for cell in others)


def _is_header_under(above: _Rows, rest: _Rows, names: Sequence[str]) -> bool:
    """Whether `above` are only titles. A row of data may hold a name, as in "1, story, Once"."""
    title, cells = above[0], rest[0]
    title_names = len(matching(title, names))
    gain, more = len(matching(cells, names)) - title_names, filled(cells) - filled(title)
    is_plain = are_names(cells, names)
    # R and pandas leave their first column without a name.
    is_alone = filled(title) == 1 and not (len(cells) == 2 and not title[0].strip())
    if is_alone and more > 0 and median_low(map(filled, rest)) > 1:
        # A lone name may head a column whose sentences were cut at their commas.
        return is_plain or (not title_names and (gain > 0 or not _ends_a_sentence(cells[-1])))
    if gain <= 0:
        return is_plain and more > 1 and not title_names
    if more == 0:
        return is_plain and not any(_is_sentence(cell) for row in above[1:] for cell in row)
    return (is_plain and more > 0) or (more > 1 and not any(map(_is_number, cells)))


def _has_survey_labels(rows: _Rows) -> bool:
    cells, *under = rows
    is_survey = matching(cells, _SURVEY_COLUMNS) or _has_blank_over_ids(cells, under)
    is_survey = is_survey or any(matching(each, [_SURVEY_LABEL]) for each in under[:1])
    return bool(is_survey) and filled(cells) > 1 and _signs_of_labels(cells, under) >= _SURE


def _signs_of_labels(header: list[str], under: _Rows) -> int:
    """Labels are words, even above a column of numbers, dates or identifiers."""
    if not under or _is_import_ids(under[0]):
        return 0
    second, *data = under
    if (data and _is_import_ids(data[0])) or matching(second, [_SURVEY_LABEL]):
        return _SURE
    # A header's cell that is merged downwards is in both rows.
    repeated = {
        place
        for place, (name, label) in enumerate(zip(header, second, strict=False))
        if name.strip() and _squeezed(label) == _squeezed(name)
    }
    if len(repeated) > 1 or _are_units(second, data):
        return _SURE
    signs: dict[int, int] = {}  # by column of values; 0 where the second row has one too
    for place, (name, label) in enumerate(zip(header, second, strict=False)):
        below = _column(data, place)
        is_survey = folded(name) in _SURVEY_COLUMNS
        if not _is_missing(label) and (below or is_survey) and all(map(_is_value, below)):
            is_phrase = place == 0 and len(label.split()) > 1
            of_words = _SURE if is_survey or is_phrase else 1
            signs[place] = _SURE if place in repeated else 0 if _is_value(label) else of_words
    # A question may be called 1, but a survey's own columns leave no doubt.
    of_survey = [signs[place] for place in matching(header, _SURVEY_COLUMNS) if place in signs]
    if 0 in (of_survey or signs.values()):
        return 0
    is_numbered = all(map(_QUESTION_NUMBER.fullmatch, header)) and not any(map(_is_value, second))
    return _SURE if _has_blank_over_ids(header, under) else sum(signs.values()) or int(is_numbered)


def _are_units(cells: list[str], data: _Rows) -> bool:
    """Such as "years" or "1-7", over columns of numbers, and with no text or label beside them."""
    units = {at: each for at, each in enumerate(map(folded, cells)) if each not in _BESIDE_UNITS}
    for place, unit in units.items():
        below = _column(data, place)
        is_unit = _SCALE.fullmatch(unit) or not (_FIGURES.fullmatch(unit) or _is_missing(unit))
        if unit not in _NO_UNIT and not (is_unit and below and all(map(_is_number, below))):
            return False
    # A word in the first column may be the ID of someone who gave no data.
    return any(units) and units.get(0, "-") in _NO_UNIT


def _column(rows: _Rows, place: int) -> list[str]:
    return [cell for row in rows for cell in row[place : place + 1] if not _is_missing(cell)]


def _has_blank_over_ids(header: list[str], under: _Rows) -> bool:
    """SurveyMonkey, in any language: the first row has gaps, which the second fills."""
    if len(under) < 2 or under[0][0].strip() or not header[0].strip():
        return False
    pairs = zip(header, under[0], strict=False)
    has_gap = any(label.strip() and not name.strip() for name, label in pairs)
    is_survey = has_gap or folded(header[0]) in _SURVEY_COLUMNS
    return (is_survey or len(under[1][0]) >= 10) and all(row[0].isdecimal() for row in under[1:])


def _is_import_ids(cells: Sequence[str]) -> bool:
    return all(cell[2:10] == "ImportId" for cell in cells if cell.strip())


def _is_value(cell: str) -> bool:
    return len(cell) <= _LONGEST_VALUE and bool(_VALUE.fullmatch(cell.strip()))


def _is_number(cell: str) -> bool:
    """Or a date. Q1 may be the name of a column."""
    return _is_value(cell) and not cell.strip()[0].isalpha()


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > _MOST_WORDS_IN_A_NAME or _ends_a_sentence(cell)


def _ends_a_sentence(cell: str) -> bool:
    return len(cell.split()) > 1 and cell.rstrip()[-1] in '.!"”'


def _is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING_NUMBER


def _squeezed(name: str) -> str:
    return folded(name).replace(" ", "")


def _opening(cells: Sequence[str]) -> str:
    return shown(next(filter(str.strip, cells)))
