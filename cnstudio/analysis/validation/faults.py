"""What can be wrong with a table that is to be validated, each with a message that names it."""

from collections import defaultdict

import pandas as pd

from cnstudio.analysis.cells import fold, quoted
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.stats.correlation import varies
from cnstudio.errors import UserError
from cnstudio.reports.apa import counted, data_rows, listed

FEWEST_TEXTS = 10
MOST_LEVELS = 12
_UNLIKE_SCALES = 5  # one rater's standard deviation over another's
_REPEATS_THAT_ARE_A_LAYOUT = 0.2


def refuse_duplicates(dataset: Dataset) -> None:
    """Rows of a few small numbers may be alike by chance, but not beside a column of IDs."""
    found = defaultdict(list)
    for number, row in zip(dataset.row_numbers, dataset.rows, strict=True):
        found[tuple(map(fold, row))].append(number)
    copies = [numbers for numbers in found.values() if numbers[1:]]
    is_telling = any(len(set(column)) == len(found) for column in zip(*found, strict=True))
    if copies and (is_telling or dataset.text_column):
        more = f", like {counted(len(copies) - 1, 'more set')}" if copies[1:] else ""
        raise UserError(
            f"Data rows {listed(copies[0], 5)} are duplicates{more}. "
            "Delete the extra ones, or they would count twice."
        )


def check_criterion(frame: pd.DataFrame, ratings: pd.DataFrame, title: str) -> None:
    cases = frame["participant"].nunique() if "participant" in frame else len(frame)
    if cases < FEWEST_TEXTS:
        noun = "participant" if "participant" in frame else "row"
        raise UserError(
            f"There are {counted(cases, noun)} with {title}, and it takes {FEWEST_TEXTS}."
        )
    for name, values in ratings.items():
        if not varies(values.to_numpy()):
            raise UserError(f"The criterion {quoted(str(name))} is constant or empty.")
    if not varies(frame["criterion"].to_numpy()):
        raise UserError(f"The criterion, {title}, is constant.")
    spreads = ratings.std()
    if spreads.max() > _UNLIKE_SCALES * spreads.min():
        raise UserError(
            f"Several criteria are averaged as raters, but {quoted(str(spreads.idxmax()))} "
            f"and {quoted(str(spreads.idxmin()))} are on different scales. Choose one, and give "
            "the other as a further rating (--also)."
        )


def check_labels(frame: pd.DataFrame, request: Validation) -> None:
    for role in frame.filter(["group", "prompt"]).columns:
        name, levels = getattr(request, role), frame[role].dropna().unique()
        if not 2 <= len(levels) <= MOST_LEVELS:
            found = f"only one {role}" if len(levels) == 1 else counted(len(levels), role)
            raise UserError(f"The column {quoted(name)} has {found}, and needs 2 to {MOST_LEVELS}.")
    if "participant" in frame and "group" in frame:
        groups = frame.groupby("participant")["group"].nunique()
        if groups.max() > 1:
            raise UserError(
                f"Participant {quoted(str(groups.idxmax()))} is in more than one group."
            )


def repeated_texts(dataset: Dataset) -> list[str]:
    """A caution if there are a few. Many mean that the table has a row for each rating."""
    texts = pd.Series([fold(text) or None for text in dataset.texts], dataset.row_numbers).dropna()
    repeats = texts.index[texts.duplicated()].tolist()
    problem = f"The text is a duplicate of an earlier one in {data_rows(repeats)}."
    if len(repeats) > _REPEATS_THAT_ARE_A_LAYOUT * len(texts):
        raise UserError(f"{problem} Give each text one row, and each rater a column.")
    return [problem] if repeats else []
