"""A table to analyse: its cells as typed, and which of its columns are texts and scores."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from cnstudio.analysis.cells import (
    fold,
    holds_numbers,
    plain_number,
    quoted,
    read_labels,
    read_numbers,
    tidy,
)
from cnstudio.analysis.missing_codes import Codes, likely_codes, parse_code
from cnstudio.errors import UserError
from cnstudio.files.cells import Bare, Cell, Row
from cnstudio.files.export import distinct_name
from cnstudio.files.formulas import unescape_formula
from cnstudio.files.tables import USUAL_TEXT_COLUMNS, Table, read_columns
from cnstudio.metrics import Floats
from cnstudio.reports.wording import counted
from cnstudio.scoring.columns import LEADING_COLUMNS, PROVENANCE_COLUMNS
from cnstudio.scoring.scores import MIN_WORDS, Provenance

if TYPE_CHECKING:
    from cnstudio.analysis.study_record import StudyRecord

_USUAL_COLUMNS = (*USUAL_TEXT_COLUMNS, "participant", "group", "condition", "id")
_NOT_SET = {"no", "n", "false", "f", "0", "none", "included"}
_FRACTION = re.compile(r"\s*0?[.,]\d")
_DECIMAL_COMMA = re.compile(r"\s*-?(0,\d+|\d+,(\d\d|\d{4,}))\s*")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|sd|stdev|count):?")
_MOST_ROWS = 50_000
_NOTHING_SAID = Codes()


@dataclass(frozen=True)
class Dataset:
    name: str
    columns: list[str]
    rows: list[list[str]]
    row_numbers: list[int]  # in the table as it was read, from 1
    text_column: str = ""
    raters: dict[str, list[str]] = field(default_factory=dict)  # each rated scale's columns
    frozen: Provenance | None = None  # what a study's protocol says that its texts are scored with
    notes: list[str] = field(default_factory=list)
    # By column, numbers such as -99 of which the user has yet to say whether they are missing.
    unclear_codes: dict[str, list[float]] = field(default_factory=dict)
    study: "StudyRecord | None" = None

    @classmethod
    def of(cls, name: str, columns: Sequence[str], rows: Sequence[Row], text: str = "") -> Self:
        cells = [[_as_typed(cell) for cell in row] for row in rows]
        return cls(tidy(name), list(map(tidy, columns)), cells, [*range(1, len(rows) + 1)], text)

    def has(self, name: str) -> bool:
        return fold(name) in self._folded

    def spelt(self, name: str) -> str:
        """The name as the table has it."""
        return self.columns[self._place(name)]

    def cells(self, name: str) -> list[str]:
        place = self._place(name)
        return [row[place] for row in self.rows]

    def numbers(self, name: str) -> Floats:
        name = self.spelt(name)
        commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in self.rows[:100] for cell in row)
        values = read_numbers(name, self.cells(name), self.row_numbers, commas)
        for code in self.unclear_codes.get(name, ()):
            if code in values:
                raise UserError(
                    f"The column {quoted(name)} has {code:.0f} in data row "
                    f"{self.row_numbers[values.index(code)]}, far outside its other values. Say "
                    "whether it is missing or real. The app has buttons for that, and the command "
                    f"--missing {code:.0f} or --real {code:.0f}. An empty cell is always missing."
                )
        return np.array(values)

    def labels(self, name: str) -> list[str | None]:
        return read_labels(self.cells(name))

    def number_columns(self) -> list[str]:
        return list(self._number_columns)

    @cached_property
    def _number_columns(self) -> list[str]:
        return [
            name
            for place, name in enumerate(self.columns)
            if name
            and holds_numbers([*islice(filter(None, (row[place] for row in self.rows)), 30)])
        ]

    @property
    def texts(self) -> list[str]:
        """A text that a study cut short is not an answer to its prompt, and counts as empty."""
        pairs = zip(self.cells(self.text_column), self.statuses(), strict=True)
        return ["" if status == "unfinished" else unescape_formula(cell) for cell, status in pairs]

    def statuses(self) -> list[str]:
        if not self.is_scored:
            return [""] * len(self.rows)
        return [fold(cell) for cell in self.cells(self.last_named("status"))]

    @property
    def is_of_a_study(self) -> bool:
        """Or is a study's export."""
        return self.has("protocol_version") and self.has("position")

    def study_factors(self) -> list[str]:
        """Beside the group. Where a study has no arms or visits, those names may be details'."""
        is_drawn = {
            "arm": self.study.protocol.arms if self.study else self.has("trial_excluded"),
            "visit": self.has("visit_order"),
            "condition": True,
        }
        return [
            name for name in is_drawn if self.is_of_a_study and is_drawn[name] and self.has(name)
        ]

    def marked(self, name: str) -> list[bool]:
        """Where a column, if there is one, says anything but no."""
        marks = self.labels(name) if self.has(name) else [None] * len(self.rows)
        return [mark is not None and fold(mark) not in _NOT_SET for mark in marks]

    def excluded_trials(self) -> list[bool]:
        """An export from before there was a rule for flagged trials gets the usual rule."""
        is_older = self.is_of_a_study and not self.has("trial_excluded")
        return self.marked("audio_failed" if is_older else "trial_excluded")

    def exclusions(self) -> list[bool]:
        """The rows that are marked as a study's tables mark them."""
        return [*map(any, zip(self.marked("excluded"), self.excluded_trials(), strict=True))]

    @property
    def is_scored(self) -> bool:
        return all(map(self.last_named, (*PROVENANCE_COLUMNS, "status")))

    def score_columns(self) -> dict[str, str]:
        """Where each score is. `cnstudio score` puts Δ in `coherence_2` if the name is taken."""
        if not self.is_scored:
            named = {name: self.spelt(name) for name in LEADING_COLUMNS if self.has(name)}
            for name in {"coherence", "surprise"} & set(named) if "cn" not in named else ():
                # Judges rate these too, but never with a fraction of 1.
                if not any(map(_FRACTION.match, self.cells(name))):
                    del named[name]
            return named
        return {name: column for name in LEADING_COLUMNS if (column := self.last_named(name))}

    def provenance(self) -> Provenance | None:
        if not self.is_scored:
            return None
        columns = [map(tidy, self.cells(self.last_named(name))) for name in PROVENANCE_COLUMNS]
        found = sorted({each for each in zip(*columns, strict=True) if any(each)})
        if len(found) > 1:
            differing = next(set(each) for each in zip(*found, strict=True) if len(set(each)) > 1)
            raise UserError(
                f"The scores in {self.name} cannot be compared, as they were made with "
                f"{' and with '.join(sorted(each or 'no corpus' for each in differing))}. "
                "Score all the texts again with one corpus."
            )
        return Provenance(*found[0]) if found else None

    def keeping(self, kept: Sequence[bool]) -> Self:
        places = np.flatnonzero(kept)
        numbers = [self.row_numbers[place] for place in places]
        return replace(self, rows=[self.rows[place] for place in places], row_numbers=numbers)

    def adding(self, added: Mapping[str, Sequence[Cell]]) -> Self:
        """No column is overwritten: a new one whose name is taken gets a number."""
        columns = list(self.columns)
        for name in added:
            columns.append(distinct_name(name, columns))
        rows = [
            [*row, *(_as_typed(cells[place]) for cells in added.values())]
            for place, row in enumerate(self.rows)
        ]
        return replace(self, columns=columns, rows=rows)

    def filling(self, cells: Mapping[int, Mapping[str, Cell]]) -> Self:
        """`cells` is by the place of each row, and then by column."""
        rows = [list(row) for row in self.rows]
        for place, by_column in cells.items():
            for name, cell in by_column.items():
                rows[place][self._place(name)] = _as_typed(cell)
        return replace(self, rows=rows)

    def _place(self, name: str) -> int:
        wanted = fold(name)
        places = [place for place, each in enumerate(self._folded) if each == wanted]
        if len(places) != 1:
            raise UserError(
                f"{self.name} has {'more than one' if places else 'no'} column named "
                f"{quoted(name)}. Its columns are {', '.join(map(quoted, self.columns))}."
            )
        return places[0]

    def last_named(self, name: str) -> str:
        """Among the columns up to the last that scoring writes. A user's own may follow that."""
        return self._last_of_each_name.get(name, "")

    @cached_property
    def _last_of_each_name(self) -> dict[str, str]:
        names = [re.sub(r"_[2-9]$", "", each) for each in self._folded]
        end = max(
            (at + 1 for at, name in enumerate(names) if name in PROVENANCE_COLUMNS), default=0
        )
        return dict(zip(names[:end], self.columns, strict=False))

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(fold, self.columns))


def read_dataset(
    path: Path,
    text_column: str | None = None,
    named: Sequence[str] = (),
    codes: Codes = _NOTHING_SAID,
) -> Dataset:
    """`named` are columns that the user has asked for, and so tell which row is the header."""
    table = read_columns(path, [*filter(None, [text_column, *named]), *_USUAL_COLUMNS])
    if not table.rows:
        raise UserError(f"{path} has a header and no data.")
    if len(table.rows) > _MOST_ROWS:
        raise UserError(f"{path} is over the limit of {_MOST_ROWS:,} rows.")
    dataset = _without_summary(Dataset.of(path.name, table.columns, table.rows))
    chosen = _text_column(dataset, table, text_column)
    dataset = replace(dataset, text_column=chosen, notes=[*table.notes, *dataset.notes])
    return _with_codes(dataset, codes)


def _with_codes(dataset: Dataset, codes: Codes) -> Dataset:
    """A code that names no column is meant only where it stands out, as 99 may be someone's IQ."""
    times = Counter(map(fold, dataset.columns))
    unclear: dict[str, list[float]] = {}
    for place, name in enumerate(dataset.columns):
        found = likely_codes([plain_number(row[place]) for row in dataset.rows])
        is_score = fold(name) in LEADING_COLUMNS  # a text may well have 999 words
        unclear[name] = [c for c in found if times[fold(name)] == 1 and (c < 0 or not is_score)]
    notes = list(dataset.notes)
    for said in (*codes.missing, *codes.real):
        column, code = parse_code(said)
        meant = [dataset.spelt(column)] if column else [n for n in unclear if code in unclear[n]]
        if said in codes.missing and not meant:
            raise UserError(
                f"{said} stands out in no column of {dataset.name}. Name its column, as in "
                f"--missing age={said}."
            )
        for name in meant:
            unclear[name] = [each for each in unclear[name] if each != code]
            if said in codes.missing:
                places = [at for at, c in enumerate(dataset.cells(name)) if plain_number(c) == code]
                dataset = dataset.filling({place: {name: None} for place in places})
                cells = counted(len(places), "cell")
                notes.append(f"Read as missing: {code:g} in {cells} of {quoted(name)}.")
    return replace(dataset, notes=notes, unclear_codes={n: c for n, c in unclear.items() if c})


def _without_summary(dataset: Dataset) -> Dataset:
    """A spreadsheet often ends in totals or means, which would pass for one more participant."""
    openings = [fold(next(filter(str.strip, row), "")[:20]) for row in dataset.rows]
    count = 0
    # One that recurs is a label, such as a group of "average" readers.
    while count < len(openings) - 1 and _SUMMARY.fullmatch(last := openings[-1 - count]):
        if openings.count(last) > 1:
            break
        count += 1
    if not count:
        return dataset
    note = f"Left out as a summary, and not data: {', '.join(map(quoted, openings[-count:]))}."
    kept = dataset.keeping([True] * (len(dataset.rows) - count) + [False] * count)
    return replace(kept, notes=[note])


def _text_column(dataset: Dataset, table: Table, named: str | None) -> str:
    """The only one that holds prose, or else the only such one with a usual name."""
    if named and dataset.spelt(named) not in table.questions:
        return dataset.spelt(named)
    prose = [
        name
        for place, name in enumerate(dataset.columns)
        if name not in table.questions
        and any(len(row[place].split()) >= MIN_WORDS for row in dataset.rows)
    ]
    answers = [name for added in table.questions.values() for name in added]
    usual = [name for name in prose if fold(name) in USUAL_TEXT_COLUMNS or name in answers]
    if not usual:  # a column of remarks is long only here and there
        usual = [
            name
            for name in prose
            if dataset.columns.count(name) == 1
            and len({cell for cell in dataset.cells(name) if len(cell.split()) >= MIN_WORDS})
            > len(dataset.rows) / 2
        ]
    return usual[0] if len(usual) == 1 else ""


def _as_typed(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "" if cell is None else Bare(cell)
