"""The rated texts that a model learns from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csgraph

from cnstudio.analysis.cells import fold
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.requests import FEWEST_RATED, RatingFit, Validation
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.validation import faults
from cnstudio.analysis.validation.selection import Selection
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.scoring.predicted_rating.lab_fitting import Rated
from cnstudio.scoring.predicted_rating.lab_testing import FOLDS
from cnstudio.scoring.predicted_rating.profile import Profile, Profiles

_MOST_RATED = 3000  # a fit's time grows with the cube of their number


@dataclass(frozen=True)
class Sample:
    selection: Selection
    rated: Rated
    other_prompts: set[int]  # the rows that answer a prompt of which no answer was rated

    @property
    def cases(self) -> int:
        """One person's texts are not independent, so intervals for r count each person once."""
        return len(np.unique(self.rated.authors))

    def labels(self, role: str) -> np.ndarray | None:
        """Each text's participant, prompt or group, if there is such a column."""
        frame = self.selection.frame
        return frame[role].fillna("").to_numpy(object) if role in frame else None


def measure_sample(table: Dataset, request: RatingFit, session: ScoringSession) -> Work[Sample]:
    """Whatever is wrong with the table is found before the wait."""
    columns = Validation(
        request.criteria,
        where=request.where,
        participant=_column(table, "participant", request.participant),
        prompt=_column(table, "prompt", request.prompt),
        group=request.group,
    )
    chosen = _select(table, columns)
    profiles = yield from session.profiles(chosen.dataset.texts, "Measuring the rated texts")
    reason = "as empty, too short or not in English"
    chosen.leave_out(reason, (not isinstance(each, Profile) for each in profiles))
    _check(chosen)
    texts = Profiles.of([each for each in profiles if isinstance(each, Profile)])
    rated = Rated(texts, chosen.frame["criterion"].to_numpy(), _authors(chosen))
    return Sample(chosen, rated, _other_prompts(table, columns.prompt, chosen))


def _column(table: Dataset, role: str, named: str | None) -> str:
    return (role if table.has(role) else "") if named is None else named


def _other_prompts(table: Dataset, column: str, chosen: Selection) -> set[int]:
    if not column:
        return set()
    prompts = dict(zip(table.row_numbers, table.labels(column), strict=True))
    seen = {prompts[number] for number in chosen.dataset.row_numbers}
    if len(seen) > faults.MOST_LEVELS:  # most texts then have a prompt of their own
        return set()
    return {number for number, prompt in prompts.items() if prompt and prompt not in seen}


def _select(table: Dataset, columns: Validation) -> Selection:
    if not table.text_column:
        raise UserError(f"{table.name} has no clear column of texts. Name it (--text-column).")
    chosen = Selection(table, columns)
    chosen.keep(chosen.frame["criterion"].notna().tolist())
    chosen.leave_out("as excluded", chosen.dataset.exclusions())
    _check(chosen)
    for role, count in chosen.frame.filter(["prompt", "group"]).nunique().items():
        if not 2 <= count <= faults.MOST_LEVELS:
            del chosen.frame[str(role)]
            if count > 1 or role == "group":
                chosen.cautions.append(
                    f"The rated texts have {apa.counted(count, str(role))}. Comparing them takes "
                    f"2 to {faults.MOST_LEVELS}."
                )
    faults.check_labels(chosen.frame, columns)
    chosen.cautions += faults.repeated_texts(chosen.dataset)
    return chosen


def _check(chosen: Selection) -> None:
    count = len(chosen.frame)
    if count < FEWEST_RATED:
        raise UserError(
            f"A model needs {FEWEST_RATED} rated texts that it can read, and has {count}. "
            f"Rate at least {FEWEST_RATED - count} more."
        )
    if count > _MOST_RATED:
        raise UserError(
            f"A model takes up to {_MOST_RATED:,} rated texts, and these are {count:,}."
        )
    ratings = chosen.ratings()
    # A judge who has only just begun may have given one rating so far.
    varied = [name for name, values in ratings.items() if varies(values.to_numpy())]
    faults.check_criterion(chosen.frame[["criterion"]], ratings[varied], chosen.criterion)
    if (people := len(np.unique(_authors(chosen)))) < FOLDS:
        raise UserError(
            f"The rated texts are by {apa.counted(people, 'participant')}, and testing the model "
            f"takes {FOLDS}. Check the participant column (--participant)."
        )


def _authors(chosen: Selection) -> np.ndarray:
    """A number for each text. Texts share one if they have one writer, or the same words."""
    count, rows = len(chosen.frame), np.arange(len(chosen.frame))
    texts = pd.Series([fold(text) or None for text in chosen.dataset.texts])
    links = []
    for labels in (texts, chosen.frame.get("participant", texts)):
        first = pd.Series(rows).groupby(labels).transform("min")
        links.append(np.where(labels.isna(), rows, first).astype(int))
    graph = coo_array((np.ones(2 * count), (np.tile(rows, 2), np.hstack(links))), (count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1])
