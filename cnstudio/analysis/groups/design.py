"""From a long table to participants, groups and conditions. Nobody is dropped without a reason."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from cnstudio.analysis.cells import fold, natural_order, quoted
from cnstudio.analysis.covariates import read_covariate
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports.apa import counted, listed

_MOST_LEVELS = 12
_ADHD = re.compile(r"(?!.*(\bno|without|control|\bw/o)).*\badhd(?!.*(-$|free|neg)).*")
_SUPPORTED = re.compile(r"support(ed)?( condition)?")
V = TypeVar("V", bound=Hashable)


@dataclass(frozen=True)
class Participant:
    code: str
    group: str | None
    rows: dict[str, list[int]]  # by condition, without the excluded ones
    excluded: set[str]  # the conditions in which a row is
    covariates: dict[str, float]


class Design:
    def __init__(self, dataset: Dataset, request: GroupByCondition) -> None:
        self.dataset = dataset
        factors = [
            dataset.spelt(name) for name in (request.participant, request.between, request.within)
        ]
        roles = [*factors, *map(dataset.spelt, request.covariates)]
        if twice := next((name for name in roles if roles.count(name) > 1), None):
            raise UserError(f"The column {quoted(twice)} is chosen twice. Give it one role.")
        self.between, self.within = factors[1:]
        codes, groups, conditions = map(dataset.labels, factors)
        self.groups = _levels(self.between, groups, "group")
        self.conditions = _levels(self.within, conditions, "condition")
        self.adhd = _named_level(self.groups, request.adhd, _ADHD, "group")
        self.supported = _named_level(self.conditions, request.supported, _SUPPORTED, "condition")
        self.groups.sort(key=lambda level: level != self.adhd)
        self.conditions.sort(key=lambda level: level != self.supported)
        self.unplaced = [
            number
            for number, *labels in zip(dataset.row_numbers, codes, conditions, strict=True)
            if None in labels
        ]
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, code in enumerate(codes):
            if code is not None:
                self._rows[code].append(row)
        covariates = {
            name: [None if np.isnan(value) else float(value) for value in values]
            for column in request.covariates
            for name, values in read_covariate(dataset, column).items()
        }
        self.covariates = list(covariates)
        excluded = dataset.exclusions()
        self.participants = []
        for code in sorted(self._rows, key=natural_order):
            rows: dict[str, list[int]] = {condition: [] for condition in self.conditions}
            for row in self._rows[code]:
                if (condition := conditions[row]) and not excluded[row]:
                    rows[condition].append(row)
            own = {name: self.one_of(code, name, each) for name, each in covariates.items()}
            participant = Participant(
                code,
                self.one_of(code, self.between, groups),
                rows,
                {conditions[row] or "" for row in self._rows[code] if excluded[row]},
                {name: value for name, value in own.items() if value is not None},
            )
            self._check_duplicates(participant, request.averages or bool(dataset.frozen))
            self.participants.append(participant)
        self.is_averaged = any(len(r) > 1 for p in self.participants for r in p.rows.values())

    def one_of(self, code: str, column: str, cells: Sequence[V | None]) -> V | None:
        """What a column says of a participant, which it need say in only one of their rows."""
        found = {cell: row for row in self._rows[code] if (cell := cells[row]) is not None}
        if len(found) > 1:
            rows = listed(sorted(self.dataset.row_numbers[row] for row in found.values()), 5)
            raise UserError(
                f"Participant {quoted(code)} has more than one value of {quoted(column)}, in data "
                f"rows {rows}, where this analysis needs one. If they are different people, give "
                "each a code of their own."
            )
        return next(iter(found), None)

    def cell_values(self, values: Floats) -> Floats:
        """From a value for each row to one for each participant and condition."""
        means = np.full((len(self.participants), len(self.conditions)), np.nan)
        for place, participant in enumerate(self.participants):
            for column, rows in enumerate(participant.rows.values()):
                if known := [values[row] for row in rows if not np.isnan(values[row])]:
                    means[place, column] = np.mean(known)
        return means

    def cell_rows(self, group: str, condition: str) -> list[int]:
        members = (each for each in self.participants if each.group == group)
        return [row for participant in members for row in participant.rows[condition]]

    def _check_duplicates(self, participant: Participant, averages: bool) -> None:
        for condition, rows in participant.rows.items():
            different = {tuple(map(fold, self.dataset.rows[row])) for row in rows}
            if len(different) < len(rows):
                advice = "They are duplicates: delete the extra ones."
            elif len(rows) > 1 and not averages:
                advice = "Delete any duplicates, or choose to average repeated rows (--average)."
            else:
                continue
            numbers = listed([self.dataset.row_numbers[row] for row in rows], 5)
            raise UserError(
                f"Participant {quoted(participant.code)} has {len(rows)} rows for "
                f"{quoted(condition)}: data rows {numbers}. {advice}"
            )


def _levels(column: str, labels: Sequence[str | None], kind: str) -> list[str]:
    levels = sorted({label for label in labels if label is not None}, key=natural_order)
    if len(levels) < 2:
        found = f"only one {kind}, {quoted(levels[0])}" if levels else f"no {kind} in any row"
        raise UserError(
            f"The column {quoted(column)} has {found}. This analysis needs two or more."
        )
    if len(levels) > _MOST_LEVELS:
        raise UserError(
            f"The column {quoted(column)} has {counted(len(levels), 'different value')}, and the "
            f"limit is {_MOST_LEVELS} {kind}s. Is it the right column?"
        )
    return levels


def _named_level(
    levels: Sequence[str], chosen: str, usual: re.Pattern[str], kind: str
) -> str | None:
    if not chosen:
        matches = [each for each in levels if usual.fullmatch(fold(each).replace("_", " "))]
        return matches[0] if len(matches) == 1 else None
    for level in levels:
        if fold(level) == fold(chosen):
            return level
    found = listed([*map(quoted, levels)])
    raise UserError(f"There is no {kind} named {quoted(chosen)}. There are {found}.")
