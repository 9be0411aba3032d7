"""Which rows of a table are validated, and on what criterion."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from cnstudio.analysis.cells import fold, quoted, read_labels
from cnstudio.analysis.covariates import read_covariate
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import ALL_JUDGES, Validation
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.validation import faults
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports.apa import data_rows, listed

MEAN_DECIMALS = 12  # or rounding error would break the ties among means, and move their ranks
_SKEWED = 2


class Selection:
    """`dataset` holds the rows that are kept, and `frame` their criterion, tenth and labels."""

    def __init__(self, dataset: Dataset, request: Validation) -> None:
        self.dataset = dataset
        self.notes: list[str] = []
        self.cautions = list(dataset.notes)
        for column, wanted in request.where:
            self._keep_where(column, wanted)
        named = (each for name in request.criteria for each in columns_of(dataset, name))
        self.raters = list(dict.fromkeys(named))  # the columns that the criterion is made of
        if not self.raters:
            raise UserError("Choose the column of ratings or citations to validate against.")
        self.criterion = self.raters[0]  # its title
        if len(self.raters) > 1:
            self.criterion = f"the mean of {len(self.raters)} raters"
            self.notes.append(f"The criterion is the mean of {listed(self.raters)}.")
        roles = {role: getattr(request, role) for role in ("participant", "prompt", "group")}
        labels = {role: self.dataset.labels(name) for role, name in roles.items() if name}
        self.frame = pd.DataFrame(labels)
        mean = self.ratings().mean(axis=1).round(MEAN_DECIMALS)
        self.frame["criterion"] = self.frame["rater_mean"] = mean

    def ratings(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.dataset.numbers(name) for name in self.raters})

    def leave_out(self, reason: str, marks: Iterable[bool]) -> None:
        is_out = np.array(list(marks), bool)
        if numbers := [self.dataset.row_numbers[row] for row in np.flatnonzero(is_out)]:
            self.cautions.append(f"Left out {reason}: {data_rows(numbers)}.")
            self.keep((~is_out).tolist())

    def rank_within(self, strata: Sequence[str]) -> None:
        within = self.frame["criterion"].groupby([np.array(self.dataset.labels(n)) for n in strata])
        self.frame["tenth"] = within.transform(tenths)
        self.frame["criterion"] = 100 * (within.rank() - 0.5) / within.transform("size")
        names = listed([*map(self.dataset.spelt, strata)])
        self.criterion = f"the percentile of {self.criterion} within {names}"
        if not varies(self.frame["criterion"].to_numpy()):
            raise UserError(f"The criterion is constant within each {names}.")

    def take_logarithm(self) -> None:
        if self.frame["criterion"].min() < 0:
            raise UserError(
                f"The logarithm is for counts, and {self.criterion} has negative values."
            )
        self.frame["criterion"] = np.log1p(self.frame["criterion"])
        self.criterion = f"log(1 + {self.criterion})"

    def keep_extremes(self) -> None:
        if is_repeated(self.frame):
            raise UserError("Keeping only the top and bottom tenths needs one text a participant.")
        is_extreme = self.frame["tenth"].notna()
        if is_extreme.sum() < faults.FEWEST_TEXTS:
            raise UserError(f"The top and bottom tenths hold under {faults.FEWEST_TEXTS} texts.")
        self.notes.append(
            f"Only the top and bottom tenths are analysed: {is_extreme.sum():,} of "
            f"{len(self.frame):,} rows. That inflates correlations, and their intervals are rough."
        )
        self.keep(is_extreme.tolist())

    def keep(self, kept: list[bool]) -> None:
        self.dataset = self.dataset.keeping(kept)
        self.frame = self.frame[kept].reset_index(drop=True)

    def _keep_where(self, column: str, wanted: str) -> None:
        labels, (label,) = self.dataset.labels(column), read_labels([wanted])
        if not any(kept := [fold(each or "") == fold(label or "") for each in labels]):
            found = listed([*map(quoted, sorted({each for each in labels if each}))], 12)
            raise UserError(f"No row has {quoted(wanted)} in {quoted(column)}. It has {found}.")
        self.dataset = self.dataset.keeping(kept)
        name = self.dataset.spelt(column)
        self.notes.append(f"Only the rows where {name} is {label or 'empty'} are analysed.")


def select(dataset: Dataset, request: Validation) -> Selection:
    """Whatever is wrong with the table is found here, before the wait for scores."""
    faults.refuse_duplicates(dataset)
    chosen = Selection(dataset, request)
    chosen.leave_out("as excluded", chosen.dataset.exclusions())
    chosen.leave_out(f"for want of {listed(chosen.raters, 3)}", chosen.frame["criterion"].isna())
    for name in filter(None, [*request.strata, request.participant]):
        labels = chosen.dataset.labels(name)
        chosen.leave_out(f"for want of {dataset.spelt(name)}", (each is None for each in labels))
    faults.check_criterion(chosen.frame, chosen.ratings(), chosen.criterion)
    faults.check_labels(chosen.frame, request)
    if dataset.text_column and not is_repeated(chosen.frame):
        chosen.cautions += faults.repeated_texts(chosen.dataset)
    chosen.frame["tenth"] = tenths(chosen.frame["criterion"])
    if request.strata:
        chosen.rank_within(request.strata)
    elif request.logarithm:
        chosen.take_logarithm()
    elif stats.skew(stats.zscore(chosen.frame["criterion"].to_numpy())) > _SKEWED:
        chosen.cautions.append(
            "The criterion is very skewed, so a few rows decide Pearson's r and the regressions. "
            "Rely on Spearman's ρ and the AUC, or take its logarithm (--log)."
        )
    if request.extremes:
        chosen.keep_extremes()
    for name in request.scores:
        if dataset.spelt(name) in chosen.raters:
            raise UserError(f"The column {quoted(name)} is both a score and the criterion.")
    for name in (*request.scores, *(each for n in request.also for each in columns_of(dataset, n))):
        if not varies(chosen.dataset.numbers(name)):
            raise UserError(
                f"The column {quoted(name)} is constant or empty: it has no correlation."
            )
    for name in request.covariates:
        read_covariate(chosen.dataset, name)
    return chosen


def columns_of(dataset: Dataset, name: str) -> list[str]:
    """A scale that judges have rated stands for all their columns."""
    scale = scale_named(dataset, name)
    return dataset.raters[scale] if scale else [dataset.spelt(name)]


def scale_named(dataset: Dataset, name: str) -> str:
    """A user's own column comes before a scale of its name, but our `coherence` does not."""
    scale = fold(name).removesuffix(ALL_JUDGES)
    is_own = dataset.has(name) and dataset.spelt(name) not in dataset.score_columns().values()
    return scale if scale in dataset.raters and not is_own else ""


def means_of_others(ratings: pd.DataFrame) -> list[Floats]:
    """For each rater's column, the mean of all the other columns."""
    means = (ratings.drop(columns=name).mean(axis=1).astype(float) for name in ratings)
    return [each.round(MEAN_DECIMALS).to_numpy() for each in means]


def tenths(values: "pd.Series[float]") -> Floats:
    """1 at or above the 90th percentile, 0 at or below the 10th, and NaN between or in both."""
    is_top, is_bottom = values >= values.quantile(0.9), values <= values.quantile(0.1)
    return np.where(is_top == is_bottom, np.nan, is_top)


def is_repeated(frame: pd.DataFrame) -> bool:
    return "participant" in frame and bool(frame["participant"].duplicated().any())
