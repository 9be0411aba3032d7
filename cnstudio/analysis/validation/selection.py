"""Which rows of a table are validated, and on what criterion."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnstudio.analysis.cells import fold, quoted, read_labels
from cnstudio.analysis.covariates import read_covariate
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.report.apa import counted, listed
from cnstudio.analysis.requests import ALL_JUDGES, Validation
from cnstudio.analysis.stats.correlation import varies
from cnstudio.errors import UserError
from cnstudio.metrics import Floats

FEWEST_TEXTS = 10
MEAN_DECIMALS = 12  # or rounding error would break the ties among means, and move their ranks
_MOST_LEVELS = 12
_UNLIKE_SCALES = 5  # one rater's standard deviation over another's
_REPEATS_THAT_ARE_A_LAYOUT = 0.2
_SKEWED = 2


@dataclass
class Selection:
    dataset: Dataset  # the rows that are kept
    frame: pd.DataFrame  # their criterion, rater_mean, tenth, participant, prompt and group
    raters: list[str]  # the columns that the criterion is made of
    criterion: str  # its title
    notes: list[str]
    cautions: list[str]


def select(dataset: Dataset, request: Validation) -> Selection:
    """Whatever is wrong with the table is found here, before the wait for scores."""
    notes, cautions = [], list(dataset.notes)
    _refuse_duplicates(dataset)
    for column, wanted in request.where:
        labels, (label,) = dataset.labels(column), read_labels([wanted])
        if not any(kept := [fold(each or "") == fold(label or "") for each in labels]):
            found = listed([*map(quoted, sorted({each for each in labels if each}))], 12)
            raise UserError(f"No row has {quoted(wanted)} in {quoted(column)}. It has {found}.")
        dataset = dataset.keeping(kept)
        notes.append(f"Only the rows where {dataset.spelt(column)} is {label} are analysed.")
    raters = list(
        dict.fromkeys(each for name in request.criteria for each in columns_of(dataset, name))
    )
    if not raters:
        raise UserError("Choose the column of ratings or citations to validate against.")
    ratings = pd.DataFrame({name: dataset.numbers(name) for name in raters})
    roles = {name: getattr(request, name) for name in ("participant", "prompt", "group")}
    frame = pd.DataFrame({role: dataset.labels(name) for role, name in roles.items() if name})
    frame["criterion"] = frame["rater_mean"] = ratings.mean(axis=1).round(MEAN_DECIMALS)
    strata = pd.DataFrame({name: dataset.labels(name) for name in request.strata}, frame.index)
    kept_so_far = np.ones(len(frame), bool)
    for reason, is_out in (
        ("as excluded", np.array(dataset.exclusions())),
        (f"for want of {listed(raters, 3)}", frame["criterion"].isna()),
        (f"for want of {listed(request.strata)}", strata.isna().any(axis=1)),
        ("for want of a participant", frame.filter(["participant"]).isna().any(axis=1)),
    ):
        if numbers := [dataset.row_numbers[row] for row in np.flatnonzero(is_out & kept_so_far)]:
            cautions.append(
                f"Left out {reason}: data row{'s' * bool(numbers[1:])} {listed(numbers, 20)}."
            )
        kept_so_far &= ~np.asarray(is_out)
    dataset, frame = (
        dataset.keeping(kept_so_far.tolist()),
        frame[kept_so_far].reset_index(drop=True),
    )
    title = raters[0] if len(raters) == 1 else f"the mean of {len(raters)} raters"
    _check_criterion(frame, ratings[kept_so_far], title)
    _check_labels(dataset, frame, request, cautions)
    if len(raters) > 1:
        notes.append(f"The criterion is the mean of {listed(raters)}.")
    frame["tenth"] = tenths(frame["criterion"])
    if request.strata:
        within = frame["criterion"].groupby(
            [each.to_numpy() for _, each in strata[kept_so_far].items()]
        )
        frame["tenth"] = within.transform(tenths)
        frame["criterion"] = 100 * (within.rank() - 0.5) / within.transform("size")
        title = f"the percentile of {title} within {listed([*map(dataset.spelt, request.strata)])}"
        if not varies(frame["criterion"].to_numpy()):
            raise UserError(f"The criterion is constant within each {listed(request.strata)}.")
    elif request.logarithm:
        if frame["criterion"].min() < 0:
            raise UserError(f"The logarithm is for counts, and {title} has negative values.")
        frame["criterion"], title = np.log1p(frame["criterion"]), f"log(1 + {title})"
    elif np.mean(((each := frame["criterion"]) - each.mean()) ** 3) > _SKEWED * each.std() ** 3:
        cautions.append(
            "The criterion is very skewed, so a few rows decide Pearson's r and the regressions. "
            "Rely on Spearman's ρ and the AUC, or take its logarithm (--log)."
        )
    if request.extremes:
        if is_repeated(frame):
            raise UserError("Only the top and bottom tenths cannot go with several texts a person.")
        is_extreme = frame["tenth"].notna()
        if is_extreme.sum() < FEWEST_TEXTS:
            raise UserError(f"The top and bottom tenths hold fewer than {FEWEST_TEXTS} texts.")
        notes.append(
            f"Only the top and bottom tenths are analysed: {is_extreme.sum():,} of {len(frame):,} "
            "rows. That makes correlations larger than in the whole, and their intervals rough."
        )
        dataset, frame = dataset.keeping(is_extreme.tolist()), frame[is_extreme]
    for name in (*request.scores, *(each for n in request.also for each in columns_of(dataset, n))):
        if dataset.spelt(name) in raters and name in request.scores:
            raise UserError(f"The column {quoted(name)} is both a score and the criterion.")
        if not varies(dataset.numbers(name)):
            raise UserError(
                f"The column {quoted(name)} is constant or empty, so it has no correlation."
            )
    for name in request.covariates:
        read_covariate(dataset, name)
    return Selection(dataset, frame.reset_index(drop=True), raters, title, notes, cautions)


def columns_of(dataset: Dataset, name: str) -> list[str]:
    """A scale that judges have rated stands for all their columns."""
    scale = scale_named(dataset, name)
    return dataset.raters[scale] if scale else [dataset.spelt(name)]


def scale_named(dataset: Dataset, name: str) -> str:
    """A user's own column comes before a scale of its name, but our `coherence` does not."""
    scale = fold(name).removesuffix(ALL_JUDGES)
    is_own = dataset.has(name) and dataset.spelt(name) not in dataset.score_columns().values()
    return scale if scale in dataset.raters and not is_own else ""


def tenths(values: "pd.Series[float]") -> Floats:
    """1 at or above the 90th percentile, 0 at or below the 10th, and NaN between or in both."""
    is_top, is_bottom = values >= values.quantile(0.9), values <= values.quantile(0.1)
    return np.where(is_top == is_bottom, np.nan, is_top)


def is_repeated(frame: pd.DataFrame) -> bool:
    return "participant" in frame and bool(frame["participant"].duplicated().any())


def _refuse_duplicates(dataset: Dataset) -> None:
    """Rows of a few small numbers may be alike by chance, but not beside a column of IDs."""
    found = defaultdict(list)
    for number, row in zip(dataset.row_numbers, dataset.rows, strict=True):
        found[tuple(map(fold, row))].append(number)
    copies = [numbers for numbers in found.values() if numbers[1:]]
    is_telling = any(len(set(column)) == len(found) for column in zip(*found, strict=True))
    if copies and (is_telling or dataset.text_column):
        more = f", like {counted(len(copies) - 1, 'more set')}" * bool(copies[1:])
        raise UserError(
            f"Data rows {listed(copies[0], 5)} are duplicates{more}. "
            "Delete the extra ones, or they would count twice."
        )


def _check_criterion(frame: pd.DataFrame, ratings: pd.DataFrame, title: str) -> None:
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


def _check_labels(
    dataset: Dataset, frame: pd.DataFrame, request: Validation, cautions: list[str]
) -> None:
    for role in frame.filter(["group", "prompt"]).columns:
        name, levels = getattr(request, role), frame[role].dropna().unique()
        if not 2 <= len(levels) <= _MOST_LEVELS:
            found = f"only one {role}" if len(levels) == 1 else counted(len(levels), role)
            raise UserError(
                f"The column {quoted(name)} has {found}, and needs 2 to {_MOST_LEVELS}."
            )
    if "participant" in frame and "group" in frame:
        groups = frame.groupby("participant")["group"].nunique()
        if groups.max() > 1:
            raise UserError(
                f"Participant {quoted(str(groups.idxmax()))} is in more than one group."
            )
    if dataset.text_column and not is_repeated(frame):
        texts = pd.Series(
            [fold(text) or None for text in dataset.texts], dataset.row_numbers
        ).dropna()
        if len(repeats := texts.index[texts.duplicated()].tolist()):
            problem = (
                f"The text is a duplicate of an earlier one in data rows {listed(repeats, 8)}."
            )
            if len(repeats) > _REPEATS_THAT_ARE_A_LAYOUT * len(texts):
                raise UserError(f"{problem} Give each text one row, and each rater a column.")
            cautions.append(problem)
