"""What the report says of a fitted rating model."""

from collections.abc import Sequence

import numpy as np

from cnstudio.analysis import methods
from cnstudio.analysis.stats.correlation import fisher_interval
from cnstudio.metrics import Floats, cn
from cnstudio.reports import apa
from cnstudio.reports.document import (
    Figure,
    Heading,
    Paragraph,
    Report,
    ReportTable,
    ScatterPlots,
)
from cnstudio.scoring.predicted_rating.figures import (
    agreement,
    correlation,
    correlation_beyond_length,
)
from cnstudio.scoring.predicted_rating.fitting import FOLDS, REPEATS, Example
from cnstudio.scoring.predicted_rating.model import COVERAGE, Formula, RatingModel

_TITLES = {
    "dsi": "DSI",
    "log_earned_surprisal": "Logarithm of the total bounded surprisal",
    "answer_distance": f"Distance from the {cn.NEIGHBOURS} nearest answers, standardised",
}


def write_up(
    report: Report,
    model: RatingModel,
    examples: Sequence[Example],
    held_out: Floats,
    criterion: str,
) -> None:
    ratings = np.array([each.rating for each in examples])
    words = np.array([each.features.words for each in examples], float)
    dsi = np.array([each.features.dsi for each in examples])
    found = agreement(held_out, ratings, words)
    rivals = {"DSI": dsi, "Word count": words}
    rival_r = {name: correlation(values, ratings) for name, values in rivals.items()}
    report.record("cross_validated", **found._asdict())
    decimals = apa.decimals_for(ratings.std() / 5)

    def cells(title: str, r: float, beyond_length: float) -> list[str]:
        return [title, *apa.share(fisher_interval(r, len(ratings))), apa.bounded(beyond_length)]

    report.say(
        f"On texts that it was not fitted to, the model agrees with {criterion} at "
        f"{apa.R} = {apa.bounded(found.r)}. Its typical error is "
        f"{apa.number(found.error, decimals)}, where always guessing the mean gives "
        f"{apa.number(ratings.std(), decimals)}. Its {COVERAGE:.0%} prediction interval holds "
        f"{found.coverage:.0%} of the ratings."
    )
    if not fisher_interval(found.r, len(ratings)).low > 0:
        report.caution("The model does no better than chance for these raters. Do not use it.")
    elif better := [name for name, r in rival_r.items() if r >= found.r]:
        report.caution(f"The model does no better than these do alone: {apa.listed(better)}.")
    report.add(
        ReportTable(
            "Agreement with the raters",
            ["Score", apa.R, apa.CI, f"{apa.R} beyond length"],
            [
                cells("The model, cross-validated", found.r, found.r_beyond_length),
                *(
                    cells(name, rival_r[name], correlation_beyond_length(values, ratings, words))
                    for name, values in rivals.items()
                ),
            ],
            "Beyond length, word count and its logarithm are partialled out of both.",
        ),
        Figure(
            "Ratings against predictions for held-out texts",
            ScatterPlots(
                criterion, ratings.tolist(), [("Predicted rating", held_out[0, :, 0].tolist())]
            ),
            "From the first repeat.",
        ),
        Heading("The model"),
        _weights(model),
        Paragraph(_how_to_use(model, *report.attachments)),
        Heading("Methods"),
        Paragraph(
            f"A ridge regression predicted {criterion}. Figures are means over {REPEATS} repeats "
            f"of {FOLDS}-fold cross-validation, in which a participant's texts were held out "
            "together. Inside each fold, leaving one text out chose the penalty and the width of "
            "the interval, and only the fold's training texts served as other answers. The "
            f"method version was {model.method}. {methods.software()}"
        ),
        Paragraph(methods.CAUTION),
    )


def _weights(model: RatingModel) -> ReportTable:
    formulas = {"Alone": model.alone, "Among answers": model.among_answers}
    fitted = {title: formula for title, formula in formulas.items() if formula}

    def column(formula: Formula) -> list[str]:
        weights = (formula.weights.get(name, np.nan) for name in _TITLES)
        return [apa.number(each, 3) for each in (formula.intercept, *weights, formula.margin)]

    terms = ["Intercept", *_TITLES.values(), "Prediction interval, ±"]
    rows = zip(terms, *map(column, fitted.values()), strict=True)
    return ReportTable(
        "Weights, fitted to all the texts",
        ["Term", *fitted],
        [list(row) for row in rows if set(row[1:]) != {apa.NONE}],
    )


def _how_to_use(model: RatingModel, file: str) -> str:
    said = [
        f"Save report puts the model in the file {file}. To use it, add it on Score files, or give "
        f"it to cnstudio score as --rating-model. It rates texts of {model.words[0]} to "
        f"{model.words[1]:,} words."
    ]
    if answers := model.answers:
        cues = (
            f"with most of the words {apa.listed(answers.cues)}" if answers.cues else "of any kind"
        )
        said.append(
            f"A text {cues} is compared with these answers. The file holds their vectors, from "
            "which their subjects could be guessed, so share it as you would the texts."
        )
    return " ".join(said)
