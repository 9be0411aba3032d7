"""How the model does for each prompt, and for each group of writers."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from cnstudio.analysis.cells import natural_order
from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.stats.correlation import (
    Correlation,
    compare_independent,
    fisher_interval,
    holm,
)
from cnstudio.analysis.stats.intervals import ALPHA, around
from cnstudio.analysis.validation.faults import FEWEST_TEXTS
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.reports.document import Heading, Report, ReportTable
from cnstudio.scoring.predicted_rating.figures import Agreement, agreement, correlation
from cnstudio.scoring.predicted_rating.lab_testing import CrossValidation, OtherPrompts


def add_prompts(
    report: Report,
    sample: Sample,
    prompts: np.ndarray,
    tested: CrossValidation,
    others: OtherPrompts,
) -> None:
    report.add(Heading("By prompt"))
    rows, figures = [], []
    for name, own in _levels(report, sample, prompts).items():
        seen = _among(sample, tested.predictions, own)
        by_length = correlation(sample.rated.texts.words[own], sample.rated.ratings[own])
        row = [name, f"{own.sum():,}", apa.bounded(by_length), apa.bounded(seen.r)]
        if np.isnan(others.predictions[own]).any():
            rows.append([*row, *[apa.NONE] * 4])
            continue
        new = _among(sample, others.predictions[None], own)
        marked = np.mean(np.array(others.unlike)[own] != "")
        cells = map(apa.bounded, (new.r, new.r_beyond_length))
        rows.append([*row, *cells, apa.percent(new.coverage), apa.percent(marked)])
        figures.append((seen.r, new.r, new.coverage))
        report.record(
            "prompt", name, r=seen.r, new_r=new.r, new_coverage=new.coverage, new_unlike=marked
        )
    if figures:
        seen_r, new_r, coverage = np.mean(figures, axis=0)
        report.say(
            f"Within one prompt, agreement is {apa.R} = {apa.bounded(seen_r)} on average. For a "
            f"prompt that the model has never seen it is {apa.bounded(new_r)}, and the interval "
            f"holds {coverage:.0%} of the ratings."
        )
    header = ["Prompt", apa.N, f"Word count {apa.R}", f"Seen {apa.R}", f"Unseen {apa.R}"]
    note = (
        "Seen is the cross-validation above, within the prompt. Unseen, and the columns after it, "
        "are from a model fitted to the other prompts alone, which may have the same writers."
    )
    header += ["Beyond length", "Within interval", "Marked unlike"]
    if rows:
        report.add(ReportTable("Agreement for each prompt", header, rows, note))


def add_groups(report: Report, sample: Sample, groups: np.ndarray, tested: CrossValidation) -> None:
    report.add(Heading("Validity by group"))
    _, ratings, authors = sample.rated
    errors = pd.Series(tested.predictions[..., 0].mean(axis=0) - ratings)
    decimals = apa.decimals_for(ratings.std() / 5)
    rows, correlations, biases = [], {}, {}
    for name, own in _levels(report, sample, groups).items():
        found = _among(sample, tested.predictions, own)
        biases[name] = by_writer = errors[own].groupby(authors[own]).mean().to_numpy()
        r = fisher_interval(found.r, len(by_writer))
        correlations[name] = Correlation(r, len(by_writer), np.nan)
        bias = around(by_writer.mean(), stats.sem(by_writer), len(by_writer) - 1)
        report.record("group", name, r=r, bias=bias, coverage=found.coverage)
        fit = [*apa.share(r), apa.bounded(found.r_beyond_length), apa.percent(found.coverage)]
        rows.append([name, f"{own.sum():,}", *fit, *apa.estimate(bias, decimals)])
    tests = []
    for first, second in combinations(biases, 2):
        better, worse = sorted((first, second), key=lambda name: -correlations[name].r.value)
        p = compare_independent(correlations[better], correlations[worse]).p
        tests.append((p, f"The model agrees with the raters more in {better} than in {worse}"))
        higher, lower = sorted((first, second), key=lambda name: -biases[name].mean())
        p = stats.ttest_ind(biases[higher], biases[lower], equal_var=False).pvalue
        tests.append((p, f"Compared with the raters, the model favours {higher} over {lower}"))
    corrected = zip(holm([p for p, _ in tests]), tests, strict=True)
    if flagged := [f"{finding}, {apa.p_is(p)}." for p, (_, finding) in corrected if p < ALPHA]:
        report.caution(" ".join(flagged))
    elif tests:
        report.say("No difference between the groups was significant, which is no proof of none.")
    header = ["Group", apa.N, apa.R, apa.CI, "Beyond length", "Within interval", "Bias", apa.CI]
    note = (
        "Bias is the prediction minus the rating. Predictions lie nearer the overall mean than "
        "ratings do, so they understate a real difference between groups. Groups are compared by "
        f"Fisher's {apa.Z} and Welch's {apa.T}, on writers, with Holm's correction."
    )
    if rows:
        report.add(ReportTable("Agreement in each group", header, rows, note))


def _levels(report: Report, sample: Sample, labels: np.ndarray) -> dict[str, np.ndarray]:
    """Which texts have each label that enough writers have."""
    levels = {name: labels == name for name in sorted({*labels} - {""}, key=natural_order)}
    authors = sample.rated.authors
    small = [name for name, own in levels.items() if len({*authors[own]}) < FEWEST_TEXTS]
    if small:
        report.caution(f"Not shown, with under {FEWEST_TEXTS} writers rated: {apa.listed(small)}.")
    return {name: own for name, own in levels.items() if name not in small}


def _among(sample: Sample, predictions: Floats, own: np.ndarray) -> Agreement:
    texts, ratings, _ = sample.rated
    return agreement(predictions[:, own], ratings[own], texts.words[own])
