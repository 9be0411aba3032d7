"""A design's factors: which columns they are, their levels, and whether each is within people."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cnstudio.analysis.cells import fold, natural_order, quoted
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.report_files import r_name
from cnstudio.analysis.requests import NO_COLUMN, GroupByCondition
from cnstudio.errors import UserError
from cnstudio.reports.apa import counted, listed

GROUP, CONDITION = "group", "condition"
RESERVED_KEYS = ("participant", GROUP, CONDITION, "order", "between", "within", "interaction")
_EMMEANS_COLUMNS = ("contrast", "estimate", "emmean", "df")
_MOST_LEVELS = 12
_MOST_FACTORS = 4
_ADHD = re.compile(r"(?!.*(\bno|without|control|\bw/o)).*\badhd(?!.*(-$|free|neg)).*")
_SUPPORTED = re.compile(r"support(ed)?( condition)?")


@dataclass(frozen=True)
class Factor:
    key: str  # its column in the exported data
    name: str  # its column in the table
    levels: list[str]
    is_within: bool
    is_named: bool  # whether its first level is known to be the ADHD group, or the supported one

    @property
    def order_key(self) -> str:
        return "order" if self.key == CONDITION else f"{self.key}_order"


def read_factors(dataset: Dataset, request: GroupByCondition) -> list[Factor]:
    """Those between participants first. A study has no factor of which it has only one level."""
    columns = _columns(dataset, request)
    roles = [dataset.spelt(name) for name in (request.participant, *request.covariates)]
    roles += columns.values()
    if twice := next((name for name in roles if roles.count(name) > 1), None):
        raise UserError(f"The column {quoted(twice)} is chosen twice. Give it one role.")
    if dataset.is_of_a_study:
        varying = {key: name for key, name in columns.items() if _levels_in(dataset, name)[1:]}
        columns = varying or columns
    if not 0 < len(columns) <= _MOST_FACTORS:
        raise UserError(f"Choose from 1 to {_MOST_FACTORS} factors. There are {len(columns)}.")
    factors = [_factor(dataset, request, key, name) for key, name in columns.items()]
    return sorted(factors, key=lambda factor: factor.is_within)


def _columns(dataset: Dataset, request: GroupByCondition) -> dict[str, str]:
    def chosen(name: str) -> str:
        return "" if fold(name) == NO_COLUMN and not dataset.has(name) else dataset.spelt(name)

    group, condition = chosen(request.between), chosen(request.within)
    further = request.factors
    if further is None:
        taken = [group, condition or CONDITION, *request.covariates]
        further = tuple(name for name in dataset.study_factors() if name not in map(fold, taken))
    columns = {GROUP: group}
    for name in filter(None, map(chosen, further)):
        taken = [*RESERVED_KEYS, *_EMMEANS_COLUMNS, *columns, *(f"{key}_order" for key in columns)]
        columns[r_name(name, taken)] = name
    return {key: name for key, name in (columns | {CONDITION: condition}).items() if name}


def _factor(dataset: Dataset, request: GroupByCondition, key: str, name: str) -> Factor:
    kind = key if key in (GROUP, CONDITION) else "level"
    levels = _checked_levels(dataset, name, kind)
    first = None
    if key == GROUP:
        first = _named_level(levels, request.adhd, _ADHD, kind)
    elif key == CONDITION:
        first = _named_level(levels, request.supported, _SUPPORTED, kind)
    levels.sort(key=lambda level: level != first)
    is_within = key != GROUP and _varies_within(dataset, request.participant, name)
    if key == CONDITION and not (is_within or dataset.is_of_a_study):
        raise UserError(
            f"Nobody has more than one {quoted(name)}. Give each person one code for all their "
            f"rows or, if each did one condition, make it a further factor (--within {NO_COLUMN} "
            "--factor COL)."
        )
    return Factor(key, name, levels, is_within, first is not None)


def _varies_within(dataset: Dataset, participant: str, column: str) -> bool:
    seen = defaultdict(set)
    for code, label in zip(dataset.labels(participant), dataset.labels(column), strict=True):
        if code is not None and label is not None:
            seen[code].add(label)
    return any(len(each) > 1 for each in seen.values())


def _levels_in(dataset: Dataset, column: str) -> list[str]:
    return sorted({each for each in dataset.labels(column) if each is not None}, key=natural_order)


def _checked_levels(dataset: Dataset, column: str, kind: str) -> list[str]:
    levels = _levels_in(dataset, column)
    if len(levels) < 2:
        found = f"only one {kind}, {quoted(levels[0])}" if levels else f"no {kind} in any row"
        raise UserError(
            f"The column {quoted(column)} has {found}. This analysis needs two or more, or "
            f"'{NO_COLUMN}' in the column's place."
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
