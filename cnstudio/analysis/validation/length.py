"""The DSI paper's Study 5: the same texts, scored in parts of several lengths."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.correlation import correlate
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.reports.document import BoxPlots, Figure, Heading, Report, ReportTable
from cnstudio.scoring.scores import Scores, Status
from cnstudio.text.normalise import normalise
from cnstudio.text.words import word_spans

# The first two are the paper's. Each length divides the last, so that every word is always used.
_DESIGNS = ((10, 25, 50, 100, 200), (10, 18, 30, 45, 90), (10, 15, 20, 30, 60), (10, 20, 40))
_MOST_TEXTS, _ENOUGH_TEXTS, _FEWEST_TEXTS = 60, 30, 10
_SETTLED = 0.96  # the correlation with the whole text that the paper takes as stable


def add_length_analysis(
    report: Report, dataset: Dataset, only_dsi: bool, session: ScoringSession
) -> Work[None]:
    report.add(Heading("Text length"))
    try:
        if not (dataset.text_column and dataset.is_scored):
            raise UserError("It needs the texts, and CN Studio's scores.")
        corpus = yield from session.corpus_behind(dataset.provenance())
        lengths, texts = _sample(dataset)
    except UserError as problem:
        report.caution(f"The text-length analysis was not run. {problem}")
        return
    draws = random.Random(0)
    drawn = [[draws.sample(words, len(words)) for words in texts] for _ in lengths]
    mixed = yield from _scored(drawn, lengths, None, session)
    corpus = None if only_dsi else corpus
    ordered = yield from _scored([texts] * len(lengths), lengths, corpus, session)
    panels = {"DSI, words drawn at random": _means(mixed, "dsi", len(texts))}
    for name in ("dsi", "guarded_cn", "cn") if corpus else ("dsi",):
        panels[f"{apa.SCORE_TITLES[name]}, consecutive words"] = _means(ordered, name, len(texts))
    rows, settled = [], []
    for title, values in panels.items():
        decimals = apa.decimals_for(float(np.nanstd(values)))
        found = [correlate(each, values[-1]).r for each in values]
        for length, each, r in zip(lengths, values, found, strict=True):
            spread = (float(np.nanmean(each)), float(np.nanstd(each, ddof=1)))
            rows.append(
                [
                    *(
                        title if length == lengths[0] else "",
                        str(length),
                        str(lengths[-1] // length),
                    ),
                    *(apa.number(value, decimals) for value in spread),
                    *(apa.share(r) if length < lengths[-1] else [apa.NONE] * 2),
                ]
            )
        unsettled = [place for place, r in enumerate(found[:-1]) if not r.value > _SETTLED]
        first = lengths[max(unsettled, default=-1) + 1]
        settled.append(f"{title}: {f'from {first} words' if first < lengths[-1] else 'never'}")
    report.say(
        f"In {len(texts)} texts cut to {lengths[-1]} words, the mean over parts correlates above "
        f".96 with the whole as follows. {'. '.join(settled)}."
    )
    note = (
        "As in Study 5 of Johnson et al. (2023), each text is dealt into equal parts that use all "
        "its words, and its parts' scores are averaged. Stop words are kept. CN is given only for "
        "consecutive words, as words in random order are nonsense."
    )
    complete = [
        (title, [each[~np.isnan(each)].tolist() for each in v]) for title, v in panels.items()
    ]
    header = ["Score", "Words", "Parts", apa.M, apa.SD, f"{apa.R} with the whole", apa.CI]
    report.add(
        Figure("Scores of the same texts, in parts of each length", BoxPlots([*lengths], complete)),
        ReportTable("Scores by the length of the parts", header, rows, note),
    )


def _sample(dataset: Dataset) -> tuple[Sequence[int], list[list[str]]]:
    """The longest design that enough texts reach, and those texts' words with their punctuation."""
    typed = zip(dataset.texts, dataset.statuses(), strict=True)
    texts = sorted({normalise(text).text for text, status in typed if status == Status.OK})
    starts = {text: [start for start, _ in word_spans(text)] for text in texts}
    for needed in (_ENOUGH_TEXTS, _FEWEST_TEXTS):
        for lengths in _DESIGNS:
            long = [text for text in texts if len(starts[text]) >= lengths[-1]]
            if len(long) >= needed:
                chosen = random.Random(0).sample(long, min(len(long), _MOST_TEXTS))
                cuts = ([0, *starts[text][1:], len(text)][: lengths[-1] + 1] for text in chosen)
                return lengths, [
                    [text[a:b] + (" " if b == len(text) else "") for a, b in pairwise(at)]
                    for text, at in zip(chosen, cuts, strict=True)
                ]
    raise UserError(f"It needs {_FEWEST_TEXTS} texts of {_DESIGNS[-1][-1]} words or more.")


def _scored(
    texts: Sequence[list[list[str]]],
    lengths: Sequence[int],
    corpus: str | None,
    session: ScoringSession,
) -> Work[list[list[Scores]]]:
    """For each length, the scores of every text's parts."""
    parts = [
        ["".join(words[at : at + length]) for words in own for at in range(0, len(words), length)]
        for own, length in zip(texts, lengths, strict=True)
    ]
    flat = [part for own in parts for part in own]
    scores = iter((yield from session.scores(flat, corpus, "Scoring parts of the texts")))
    return [[next(scores) for _ in own] for own in parts]


def _means(scores: list[list[Scores]], name: str, texts: int) -> Floats:
    values = (np.array([getattr(each, name) for each in own], float) for own in scores)
    return np.array([pd.DataFrame(own.reshape(texts, -1)).mean(axis=1) for own in values])
