"""What the report says of a fitted rating model as a whole."""

import numpy as np

from cnstudio.analysis import methods
from cnstudio.analysis.prediction.outcome import MODEL_FILE
from cnstudio.analysis.prediction.raters import match, one_rater
from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.report_files import csv_bytes
from cnstudio.analysis.stats.correlation import fisher_interval
from cnstudio.analysis.validation.faults import FEWEST_TEXTS
from cnstudio.inference.catalogue import Role
from cnstudio.reports import apa
from cnstudio.reports.document import (
    CsvTable,
    Figure,
    Heading,
    Paragraph,
    Report,
    ReportTable,
    ScatterPlots,
)
from cnstudio.scoring.columns import rounded
from cnstudio.scoring.predicted_rating.features import COVERAGE
from cnstudio.scoring.predicted_rating.figures import agreement
from cnstudio.scoring.predicted_rating.lab_model import LabModel
from cnstudio.scoring.predicted_rating.lab_testing import CrossValidation
from cnstudio.scoring.predicted_rating.profile import TERMS

_TITLES = {
    "model": "The model, cross-validated",
    "word_count": "Word count",
    "dsi": "DSI",
    "one_rater": "One rater, with the other raters",
    "model_with_others": "The model, with those other raters",
}


def add_findings(report: Report, sample: Sample, tested: CrossValidation) -> None:
    texts, ratings, _ = sample.rated
    found = agreement(tested.predictions, ratings, texts.words)
    r = fisher_interval(found.r, sample.cases)
    report.record(texts=len(ratings), **found._asdict() | {"r": r})
    decimals = apa.decimals_for(ratings.std() / 5)
    report.say(
        f"On texts that it was not fitted to, the model agrees with {sample.selection.criterion} "
        f"at {apa.R} = {' '.join(apa.share(r))}. Its typical error is "
        f"{apa.number(found.error, decimals)}, where always guessing the mean gives "
        f"{apa.number(ratings.std(), decimals)}. Its {COVERAGE:.0%} prediction interval holds "
        f"{found.coverage:.0%} of the ratings."
    )
    if each := one_rater(sample, tested.predictions[..., 0]):
        report.say(
            f"One rater agrees with the others at {apa.R} = {apa.bounded(each.rater.r)}. In that "
            f"rater's place, the model agrees with them at {apa.bounded(each.model.r)}."
        )
    else:
        report.say(
            "To compare the model with a person, two raters must have rated at least "
            f"{FEWEST_TEXTS} of the same texts."
        )
    by_length = match(texts.words[None], ratings, texts.words).r
    if not r.low > 0:
        report.caution("The model does no better than chance for these raters. Do not use it.")
    elif abs(by_length) >= found.r:
        report.caution("The model does no better than word count alone.")
    for caution in sample.selection.cautions:
        report.caution(caution)


def add_agreement(report: Report, sample: Sample, tested: CrossValidation) -> None:
    texts, ratings, _ = sample.rated
    predicted = tested.predictions[..., 0]
    scores = (predicted, texts.words[None], texts.terms[None, :, TERMS.index("dsi")])
    found = [*(match(each, ratings, texts.words) for each in scores)]
    found += one_rater(sample, predicted) or ()
    report.main, rows = CsvTable(["score", "n", "r", "r_low", "r_high", "r_beyond_length"]), []
    for key, (count, r, beyond) in zip(_TITLES, found, strict=False):
        interval = fisher_interval(r, min(count, sample.cases))
        report.main.rows.append(
            [key, count, *(None if np.isnan(x) else x for x in (*interval, beyond))]
        )
        rows.append([_TITLES[key], f"{count:,}", *apa.share(interval), apa.bounded(beyond)])
        if key != "model":
            report.record(**{f"{key}_r": r})
    note = "Beyond length, word count and its logarithm are partialled out of both."
    if sample.cases < len(ratings):
        note += f" Intervals count each of the {sample.cases:,} writers once, so they are wide."
    report.add(
        Heading("Agreement with the raters"),
        ReportTable(
            f"Correlations with {sample.selection.criterion}",
            ["Score", apa.N, apa.R, apa.CI, f"{apa.R} beyond length"],
            rows,
            note,
        ),
        Figure(
            "Ratings against the predictions for held-out texts",
            ScatterPlots("Rating", ratings.tolist(), [("Predicted rating", predicted[0].tolist())]),
        ),
    )


def add_methods(report: Report, sample: Sample, model: LabModel, tested: CrossValidation) -> None:
    selection, repeats = sample.selection, len(tested.predictions)
    said = [
        f"A ridge regression predicted {selection.criterion} for "
        f"{len(sample.rated.ratings):,} texts of {model.words[0]} to {model.words[1]:,} words.",
        *selection.notes,
    ]
    if selection.ratings().isna().to_numpy().any():
        said.append("Where a rater had not rated a text, the mean was of those who had.")
    by_participant = sample.labels("participant") is not None
    said += [
        "The predictors were DSI (Johnson et al., 2023), the logarithms of the numbers of words "
        "and of distinct words, mean word rarity, and two vectors: the mean of the word vectors "
        f"that DSI takes from {model.models[Role.DSI]}, and the text's embedding from "
        f"{model.models[Role.ENCODER]}. Each vector entered as its log distance from the rated "
        "texts' mean, its direction from that mean, and the absolute values of that direction. "
        "Each of these blocks had its own penalty, chosen by marginal likelihood.",
        f"Agreement is from nested {tested.folds}-fold cross-validation"
        f"{f', averaged over {repeats} repeats' if repeats > 1 else ''}. "
        f"{'All the texts of one participant' if by_participant else 'Identical texts'} were held "
        "out together. The means, the scaling, the penalties and the prediction interval came "
        "from each fold's training texts alone.",
        f"The {COVERAGE:.0%} interval is conformal, from the errors on training texts left out "
        f"one {'participant' if by_participant else 'text'} at a time.",
        f"The method version was {model.method}. {methods.software()}",
    ]
    report.add(
        Heading("Using the model"),
        Paragraph(
            f"A saved report includes the model, as {MODEL_FILE}. Add that file on Score files, or "
            "give it to cnstudio score as --rating-model. It holds no text, and no vector of any "
            "one text. It predicts these raters on texts like these, and may fail on others."
        ),
        Heading("Methods"),
        Paragraph(" ".join(said)),
        Paragraph(methods.CAUTION),
    )


def held_out_file(sample: Sample, tested: CrossValidation) -> bytes:
    """For a reviewer to check the figures with. It holds no text."""
    texts, ratings, _ = sample.rated
    known = (sample.selection.dataset.row_numbers, texts.words.astype(int).tolist(), ratings)
    rows = [
        [repeat, *map(rounded, (*facts, *limits))]
        for repeat, predictions in enumerate(tested.predictions, 1)
        for *facts, limits in zip(*known, predictions, strict=True)
    ]
    columns = ["repeat", "data_row", "words", "rating", "predicted", "low", "high"]
    return csv_bytes(CsvTable(columns, [[*row] for row in rows]))
