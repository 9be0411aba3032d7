"""From a table of rated texts to a fitted model and its cross-validated figures."""

from collections.abc import Sequence

import numpy as np

from cnstudio.analysis.cells import fold
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.prediction.write_up import write_up
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.validation.selection import select
from cnstudio.errors import UserError
from cnstudio.inference.installed import default_identities
from cnstudio.reports import apa
from cnstudio.reports.document import Report
from cnstudio.scoring.predicted_rating.file import SUFFIX, model_bytes
from cnstudio.scoring.predicted_rating.fitting import FEWEST_TEXTS, FOLDS, Example, Fitter

MODEL_FILE = f"ratings{SUFFIX}"
_MOST_TEXTS = 3000  # every fold compares each text with all the others


def fit_to_raters(
    table: Dataset, request: Validation, uses_answers: bool, session: ScoringSession
) -> Work[Report]:
    if not table.text_column:
        raise UserError(f"The model is fitted to texts. Choose the text column of {table.name}.")
    selection = select(table, request)
    dataset, ratings = selection.dataset, selection.frame["criterion"].tolist()
    texts = dataset.texts
    authors = (
        selection.frame["participant"].tolist() if request.participant else [*map(fold, texts)]
    )
    _check_enough(authors)
    examples, left_out = [], []
    for place, measured in enumerate((yield from session.examples(texts))):
        if measured and measured[0].makes_sense:
            examples.append(Example(*measured, ratings[place], authors[place]))
        else:
            left_out.append(dataset.row_numbers[place])
    _check_enough([each.author for each in examples])
    if not varies(np.array([each.rating for each in examples])):
        raise UserError("The texts that can be scored all have the same rating.")

    size = f"{apa.counted(len(examples), 'text')} of {dataset.name}"
    fitter = Fitter(f"{size}, rated by {selection.criterion}.", default_identities(), uses_answers)
    held_out = yield from fitter.cross_validate(examples)
    model = fitter.fit(examples)
    report = Report("Rating model", f"{size}.", attachments={MODEL_FILE: model_bytes(model)})
    for caution in selection.cautions:
        report.caution(caution)
    if left_out:
        report.caution(
            "Left out as too short, in another language or partly nonsense: "
            f"data {'rows' if left_out[1:] else 'row'} {apa.listed(left_out, 20)}."
        )
    write_up(report, model, examples, held_out, selection.criterion)
    return report


def _check_enough(authors: Sequence[str]) -> None:
    if not FEWEST_TEXTS <= len(authors) <= _MOST_TEXTS:
        raise UserError(
            f"A model needs from {FEWEST_TEXTS} to {_MOST_TEXTS:,} rated texts that can be scored, "
            f"and there are {len(authors):,}."
        )
    if len(set(authors)) < FOLDS:
        raise UserError(f"Cross-validation needs texts from at least {FOLDS} participants.")
