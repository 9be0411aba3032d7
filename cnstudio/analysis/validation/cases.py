"""The numbers that a validation works on: our scores, the baselines, and the table's own."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import stats

from cnstudio.analysis.cells import fold
from cnstudio.analysis.covariates import read_covariate
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.lexical import describe
from cnstudio.analysis.report_files import r_name
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.validation.selection import (
    MEAN_DECIMALS,
    Selection,
    columns_of,
    is_repeated,
    scale_named,
    tenths,
)
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.scoring.scores import Status

LABELS = ["participant", "prompt", "group"]
_HEADLINES = ("guarded_cn", "cn", "dsi", "predicted_rating")
_BASELINES = {
    "centroid_distance": "Centroid distance",
    "perplexity_plus_distance": "Perplexity + distance",
    "perplexity_times_distance": "Perplexity × distance",
}
# Each with the names under which a table's own column takes its place.
_LEXICAL = {
    "words": ("Word count", {"words", "wordcount", "nwords"}),
    "frequency": ("Word frequency", {"freq", "frequency", "wordfreq", "wordfrequency"}),
    "readability": ("Readability", {"readability"}),
    "mtld": ("MTLD", {"mtld"}),
}


@dataclass
class Cases:
    """Columns go by their names in the exported data."""

    dataset: Dataset
    texts: pd.DataFrame  # a row for each text
    frame: pd.DataFrame = field(init=False)  # or for each participant, where they wrote several
    titles: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # in a command's table
    scores: list[str] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)  # the scores that get every test
    rivals: list[str] = field(default_factory=list)  # and those that they are tested against
    raters: list[str] = field(default_factory=list)
    covariates: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    ours: list[str] = field(default_factory=list)

    def __getitem__(self, key: str) -> Floats:
        return self.frame[key].to_numpy(float)

    def add(self, name: str, title: str, values: Floats) -> str:
        key = r_name(name, [*LABELS, *self.texts.columns])
        self.texts[key], self.titles[key], self.names[key] = values, title, name
        return key


def gather_cases(selection: Selection, request: Validation, session: ScoringSession) -> Work[Cases]:
    dataset, cautions = selection.dataset, selection.cautions
    runs_models = bool(dataset.text_column) and request.only != "columns"
    if runs_models and (
        corpus := (yield from session.corpus_to_score_with(dataset, request.corpus))
    ):
        dataset = yield from session.scored(dataset, None if request.only else corpus)
    elif runs_models:
        dataset = yield from session.completed(dataset)
    cases = Cases(dataset, selection.frame.copy())
    columns = dataset.score_columns() if dataset.is_scored or not dataset.text_column else {}
    taken = {*selection.raters, *(each for n in request.also for each in columns_of(dataset, n))}
    ours = {
        name: dataset.numbers(columns[name])
        for name in apa.SCORE_TITLES
        if name in columns and columns[name] not in taken
        if request.only != "dsi" or name in ("dsi", "words")
    }
    ours = {name: values for name, values in ours.items() if not np.isnan(values).all()}
    own = [
        name
        for name in dict.fromkeys(map(dataset.spelt, request.scores))
        if name not in (columns[each] for each in ours)
    ]
    cases.ours = list(ours)
    lexical = []
    for text in dataset.texts if dataset.text_column else ():
        lexical.append(describe(text))
        yield None
    words = ours.pop("words", np.array([each.words for each in lexical]))
    if runs_models and "perplexity" in ours:
        try:
            ours |= yield from _baselines(dataset, ours["perplexity"], session)
        except UserError as problem:
            cautions.append(
                f"The baselines that need the corpus's centroid are left out. {problem}"
            )
    if not (ours or own):
        raise UserError(
            f"{dataset.name} gives no score to validate. Name its column of texts "
            "(--text-column), or its columns of scores (--score)."
        )
    if len(words):
        ours["words"] = words
    keys = {
        name: cases.add(name, (apa.SCORE_TITLES | _BASELINES)[name], ours[name]) for name in ours
    }
    given = [cases.add(name, name, dataset.numbers(name)) for name in own]
    cases.scores = [*given, *keys.values()]
    cases.leads = [*given, *(keys[name] for name in _HEADLINES if name in keys)]
    rivals = ("surprise", "perplexity", *_BASELINES, "words")
    cases.rivals = [keys[name] for name in rivals if name in keys]
    if len(selection.raters) > 1:
        cases.raters = [cases.add(name, name, dataset.numbers(name)) for name in selection.raters]
    for name in request.also:
        ratings = pd.DataFrame({each: dataset.numbers(each) for each in columns_of(dataset, name)})
        title = scale_named(dataset, name) or dataset.spelt(name)
        cases.also.append(
            cases.add(f"also {title}", title, ratings.mean(axis=1).round(MEAN_DECIMALS).to_numpy())
        )
    spellings = {"".join(filter(str.isalnum, fold(name))) for name in request.covariates}
    for name, (title, replacements) in _LEXICAL.items():
        if lexical and request.lexical and not spellings & replacements:
            values = np.array([getattr(each, name) for each in lexical])
            if varies(values):
                cases.covariates.append(keys.get(name) or cases.add(name, title, values))
    for column in dict.fromkeys(map(dataset.spelt, request.covariates)):
        for name, values in read_covariate(dataset, column).items():
            cases.covariates.append(cases.add(name, name, values))
    cases.frame = _by_participant(cases.texts) if is_repeated(cases.texts) else cases.texts
    cautions += _unscored(dataset)
    return cases


def _baselines(
    dataset: Dataset, perplexity: Floats, session: ScoringSession
) -> Work[dict[str, Floats]]:
    corpus = yield from session.corpus_behind(dataset.provenance())
    distance = yield from session.centroid_distances(dataset.texts, corpus or "")
    distance[np.isnan(perplexity)] = np.nan
    if not (varies(perplexity) and varies(distance)):
        return {}
    added = stats.zscore([perplexity, distance], axis=1, nan_policy="omit").sum(axis=0)
    return dict(zip(_BASELINES, (distance, added, perplexity * distance), strict=True))


def _by_participant(texts: pd.DataFrame) -> pd.DataFrame:
    """One person's texts are not independent, so the tests are on each person's means."""
    people = texts.groupby("participant", sort=False)
    frame = people.mean(numeric_only=True).round(MEAN_DECIMALS - 2)
    frame["tenth"] = tenths(frame["criterion"])
    texts["tenth"] = texts["participant"].map(frame["tenth"])
    if "group" in texts:
        frame["group"] = people["group"].first()
    return frame


def _unscored(dataset: Dataset) -> list[str]:
    pairs = zip(dataset.row_numbers, dataset.statuses(), strict=True)
    unscored = {number: status for number, status in pairs if status not in ("", Status.OK)}
    causes = [
        f"{count:,} {why.replace('_', ' ')}" for why, count in Counter(unscored.values()).items()
    ]
    message = (
        f"Some scores are missing for {apa.counted(len(unscored), 'text')} ({apa.listed(causes)}), "
        f"in {apa.data_rows(list(unscored))}. Each test uses the rows that it can."
    )
    return [message] if unscored else []
