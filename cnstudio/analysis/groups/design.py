"""From a long table to participants, groups and conditions. Nobody is dropped without a reason.

With several factors, a group is one combination of those between participants, and a condition
is one combination of those within.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import numpy as np

from cnstudio.analysis.cells import fold, natural_order, quoted
from cnstudio.analysis.covariates import read_covariate
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.groups.factors import CONDITION, GROUP, Factor, read_factors
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.analysis.stats.anova import Term, crossings
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports.apa import listed

_MOST_CELLS = 24
_MIXED_NAMES = {(GROUP,): "between", (CONDITION,): "within", (GROUP, CONDITION): "interaction"}

V = TypeVar("V", bound=Hashable)


@dataclass(frozen=True)
class Participant:
    code: str
    group: str | None
    rows: dict[str, list[int]]  # by condition, without the excluded ones
    excluded: dict[str, int]  # the conditions in which a row is, each with one such row
    covariates: dict[str, float]


class Design:
    def __init__(self, dataset: Dataset, request: GroupByCondition) -> None:
        self.dataset = dataset
        self.factors = {each.key: each for each in read_factors(dataset, request)}
        self.between = [each for each in self.factors.values() if not each.is_within]
        self.within = [each for each in self.factors.values() if each.is_within]
        # Each label, with its level of each factor.
        self.groups, self.conditions = _cells(self.between, "all"), _cells(self.within, "texts")
        codes = dataset.labels(request.participant)
        conditions = self._condition_labels()
        self.unplaced = [
            number
            for number, *labels in zip(dataset.row_numbers, codes, conditions, strict=True)
            if None in labels
        ]
        self.rows_of: dict[str, list[int]] = defaultdict(list)
        for row, code in enumerate(codes):
            if code is not None:
                self.rows_of[code].append(row)
        covariates = {
            name: [None if np.isnan(value) else float(value) for value in values]
            for column in request.covariates
            for name, values in read_covariate(dataset, column).items()
        }
        self.covariates = list(covariates)
        excluded = dataset.exclusions()
        labels = {each.name: dataset.labels(each.name) for each in self.between}
        group_with = {levels: group for group, levels in self.groups.items()}
        self.participants = []
        for code in sorted(self.rows_of, key=natural_order):
            rows: dict[str, list[int]] = {condition: [] for condition in self.conditions}
            for row in self.rows_of[code]:
                if (condition := conditions[row]) and not excluded[row]:
                    rows[condition].append(row)
            own = {name: self.one_of(code, name, each) for name, each in covariates.items()}
            levels = tuple(self.one_of(code, name, each) or "" for name, each in labels.items())
            participant = Participant(
                code,
                group_with.get(levels),
                rows,
                {conditions[row] or "": row for row in self.rows_of[code] if excluded[row]},
                {name: value for name, value in own.items() if value is not None},
            )
            self._check_duplicates(participant, request.averages or bool(dataset.frozen))
            self.participants.append(participant)
        self.is_averaged = any(len(r) > 1 for p in self.participants for r in p.rows.values())

    @property
    def terms(self) -> list[Term]:
        return crossings(list(self.factors))

    @property
    def kind(self) -> str:
        form = "between-participants" if not self.within else "mixed"
        form = form if self.between else "repeated-measures"
        return f"{form} {'ANCOVA' if self.covariates else 'ANOVA'}"

    @property
    def header(self) -> list[str]:
        """Of a table with a row for each group in each condition."""
        return [each.name for each in self.factors.values()]

    def labels(self, group: str, condition: str) -> list[str]:
        """Of such a row. A group is named only in its first."""
        is_first = condition == next(iter(self.conditions))
        levels = [level if is_first else "" for level in self.groups[group]]
        return [*levels, *self.conditions[condition]]

    def title_of(self, term: Term) -> str:
        return " × ".join(self.factors[key].name for key in term)

    def name_of(self, term: Term) -> str:
        """In a command's table, and for the R script."""
        is_plain = list(self.factors) == [GROUP, CONDITION] and self.within
        return _MIXED_NAMES[term] if is_plain else ":".join(term)

    def one_of(self, code: str, column: str, cells: Sequence[V | None]) -> V | None:
        """What a column says of a participant, which it need say in only one of their rows."""
        found = {cell: row for row in self.rows_of[code] if (cell := cells[row]) is not None}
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

    def _condition_labels(self) -> list[str | None]:
        columns = [self.dataset.labels(each.name) for each in self.within]
        named = {levels: condition for condition, levels in self.conditions.items()}
        return [
            named.get(tuple(column[row] or "" for column in columns))
            for row in range(len(self.dataset.rows))
        ]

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
            place = f" for {quoted(condition)}" if self.within else ""
            raise UserError(
                f"Participant {quoted(participant.code)} has {len(rows)} rows{place}: data rows "
                f"{numbers}. {advice}"
            )


def joined(labels: Iterable[str]) -> str:
    return " · ".join(labels)


def names_of(factors: Sequence[Factor]) -> str:
    return listed([each.name for each in factors])


def _cells(factors: Sequence[Factor], otherwise: str) -> dict[str, tuple[str, ...]]:
    cells = list(product(*(each.levels for each in factors)))
    if len(cells) > _MOST_CELLS:
        raise UserError(
            f"The levels of {names_of(factors)} make {len(cells):,} combinations, and the limit "
            f"is {_MOST_CELLS}. Leave a factor out."
        )
    labelled = {joined(levels) or otherwise: levels for levels in cells}
    if len(labelled) < len(cells):
        raise UserError(f"Take the character · out of the levels of {names_of(factors)}.")
    return labelled
